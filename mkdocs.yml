site_name: Sourcebook example
site_description: AWS's AI infrastructure from 2015 to 2026, with every figure traced to its source.
site_url: !ENV SITE_URL  # The workflow supplies it.
docs_dir: content

theme:
  name: material
  icon:
    logo: material/book-open-page-variant

plugins:
  - sourcebook

# A report's sections, and the index of each collection, join the menu by themselves.
nav:
  - index.md
  - AWS AI infrastructure: aws/index.md
  - tpu-v7-and-trainium3.md
