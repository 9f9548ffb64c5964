title: Offload and networking
index: [introduced, role, mechanism]
