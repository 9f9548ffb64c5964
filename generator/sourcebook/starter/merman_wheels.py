"""Where merman, which draws diagrams, can be installed. It has three wheels and no source package.

`hatch_build.py` reads this file while Sourcebook is being built, so it imports nothing.
"""

VERSION = "0.9.2"
PLATFORM_TAGS = ("macosx_11_0_arm64", "manylinux_2_35_x86_64", "win_amd64")
# The closest environment marker to those tags. Markers cannot detect musl or an old glibc.
MARKER = (
    "(sys_platform == 'darwin' and platform_machine == 'arm64')"
    " or (sys_platform == 'linux' and platform_machine == 'x86_64')"
    " or (sys_platform == 'win32' and platform_machine == 'AMD64')"
)
