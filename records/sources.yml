# A source's id also names its snapshot. Labels are pinned, so they are the same in every document.

graviton-guide:
  label: P01
  name: AWS Graviton technical guide
  kind: documentation
  publisher: Amazon Web Services
  url: https://raw.githubusercontent.com/aws/aws-graviton-getting-started/main/README.md
  accessed: 2026-09-28
  notes: &direct Read directly.

trainium-arch:
  label: P02
  name: Trainium architecture
  kind: documentation
  publisher: Amazon Web Services
  url: https://awsdocs-neuron.readthedocs-hosted.com/en/latest/about-neuron/arch/neuron-hardware/trainium.html
  accessed: 2026-09-28
  notes: *direct

trainium2-arch:
  label: P03
  name: Trainium2 architecture
  kind: documentation
  publisher: Amazon Web Services
  url: https://awsdocs-neuron.readthedocs-hosted.com/en/latest/about-neuron/arch/neuron-hardware/trainium2.html
  accessed: 2026-09-28
  notes: *direct

trainium3-arch:
  label: P04
  name: Trainium3 architecture
  kind: documentation
  publisher: Amazon Web Services
  url: https://awsdocs-neuron.readthedocs-hosted.com/en/latest/about-neuron/arch/neuron-hardware/trainium3.html
  accessed: 2026-09-28
  notes: *direct

inferentia-arch:
  label: P05
  name: Inferentia architecture
  kind: documentation
  publisher: Amazon Web Services
  url: https://awsdocs-neuron.readthedocs-hosted.com/en/latest/about-neuron/arch/neuron-hardware/inferentia.html
  accessed: 2026-09-28
  notes: *direct

inferentia2-arch:
  label: P06
  name: Inferentia2 architecture
  kind: documentation
  publisher: Amazon Web Services
  url: https://awsdocs-neuron.readthedocs-hosted.com/en/latest/about-neuron/arch/neuron-hardware/inferentia2.html
  accessed: 2026-09-28
  notes: *direct

nitro-security:
  label: P07
  name: Security design of the AWS Nitro System
  kind: documentation
  publisher: Amazon Web Services
  url: https://docs.aws.amazon.com/whitepapers/latest/security-design-of-aws-nitro-system/security-design-of-aws-nitro-system.html
  accessed: 2026-09-28
  notes: &indexed Known from its index entry and cross-checked with a technical document.

efa-guide:
  label: P08
  name: Elastic Fabric Adapter
  kind: documentation
  publisher: Amazon Web Services
  url: https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/efa.html
  accessed: 2026-09-28
  notes: *indexed

trainium3-nki:
  label: P09
  name: Trainium3 NKI architecture guide
  kind: documentation
  publisher: Amazon Web Services
  url: https://awsdocs-neuron.readthedocs-hosted.com/en/latest/nki/guides/architecture/trainium3_arch.html
  accessed: 2026-09-28
  notes: *direct

nitro-versions:
  label: P10
  name: EC2 Nitro versions
  kind: documentation
  publisher: Amazon Web Services
  url: https://docs.aws.amazon.com/ec2/latest/instancetypes/ec2-nitro-instances.html
  accessed: 2026-09-28
  notes: *indexed

srd-transport:
  label: P11
  name: SRD transport
  kind: documentation
  publisher: Amazon Web Services
  url: https://docs.aws.amazon.com/wellarchitected/2023-10-03/framework/perf_networking_choose_network_protocols_improve_performance.html
  accessed: 2026-09-28
  notes: *indexed

reinvent-cmp207:
  label: C01
  name: AWS accelerated computing, re:Invent 2024 CMP207
  kind: conference
  publisher: Amazon Web Services
  published: 2024
  used_for: Availability of Graviton2, Graviton4 and Trainium2; the Trn2 UltraServer
  url: https://d1.awsstatic.com/onedam/marketing-channels/website/aws/en_US/events/approved/reinvent-2025/reinvent/2024/slides/cmp/CMP207_AWS-accelerated-computing-enables-customer-success-with-generative-AI.pdf
  accessed: 2026-09-28
  notes: *direct

summit-silicon:
  label: C02
  name: The journey of silicon innovation at AWS, AWS Summit 2022
  kind: conference
  publisher: Amazon Web Services
  published: 2022
  used_for: Availability of Trainium1; the die count of Graviton3
  url: https://d1.awsstatic.com/events/Summits/aws-summits/The_journey_of_silicon_innovation_at_AWS_CMP201.pdf
  accessed: 2026-09-28
  notes: *direct

graviton5-design:
  label: E01
  name: Graviton5 chiplet architecture
  kind: article
  publisher: Amazon Science
  published: 2026
  url: https://www.amazon.science/blog/graviton5s-improved-design-increases-speed-and-energy-efficiency-beyond-moores-law
  accessed: 2026-09-28
  notes: *direct

ultraserver-launch:
  label: E02
  name: Trainium3 UltraServers and Trainium4 outlook (re:Invent 2025)
  kind: announcement
  publisher: Amazon
  url: https://www.aboutamazon.com/news/aws/trainium-3-ultraserver-faster-ai-training-lower-cost
  accessed: 2026-09-28
  notes: *direct

m9g-launch:
  label: E03
  name: Graviton5 M9g general availability
  kind: announcement
  publisher: Amazon Web Services
  url: https://aws.amazon.com/blogs/aws/now-available-amazon-ec2-m9g-and-m9gd-instances-powered-by-new-aws-graviton5-processors/
  accessed: 2026-09-28
  notes: *indexed

trn3-launch:
  label: E04
  name: Trainium3 general availability
  kind: announcement
  publisher: Amazon Web Services
  url: https://aws.amazon.com/about-aws/whats-new/2025/12/amazon-ec2-trn3-ultraservers/
  accessed: 2026-09-28
  notes: *indexed

r8g-preview:
  label: E05
  name: Graviton4 memory architecture
  kind: announcement
  publisher: Amazon Web Services
  url: https://aws.amazon.com/blogs/aws/join-the-preview-for-new-memory-optimized-aws-graviton4-powered-amazon-ec2-instances-r8g/
  accessed: 2026-09-28
  notes: *indexed

c7g-launch:
  label: E06
  name: Graviton3 C7g general availability
  kind: announcement
  publisher: Amazon Web Services
  url: https://aws.amazon.com/blogs/aws/new-amazon-ec2-c7g-instances-powered-by-aws-graviton3-processors/
  accessed: 2026-09-28
  notes: *indexed

a1-launch:
  label: E07
  name: Graviton A1 launch
  kind: announcement
  publisher: Amazon Web Services
  url: https://aws.amazon.com/blogs/aws/new-ec2-instances-a1-powered-by-arm-based-aws-graviton-processors/
  accessed: 2026-09-28
  notes: *indexed

inf1-launch:
  label: E08
  name: Inferentia Inf1 launch
  kind: announcement
  publisher: Amazon Web Services
  url: https://aws.amazon.com/blogs/aws/amazon-ec2-inf1-instances-with-aws-inferentia-chips-for-high-performance-cost-effective-machine-learning-inference/
  accessed: 2026-09-28
  notes: *indexed

inf2-product:
  label: E09
  name: Inf2 instances
  kind: product page
  publisher: Amazon Web Services
  url: https://aws.amazon.com/ec2/instance-types/inf2/
  accessed: 2026-09-28
  notes: *indexed

tpu-comparison:
  name: "TPU vs Trainium: Which Cloud AI Strategy Is Stronger?"
  kind: secondary
  notes: A secondary article, with no URL on record.
