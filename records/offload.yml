nitro:
  name: Nitro
  sources: [nitro-security, nitro-versions]
  notes: Infrastructure offload for EC2 hosts. [[efa]] is the companion for traffic between instances.
  introduced: 2017
  role: Takes VPC, storage and management off the host
  mechanism: Cards, a security chip and a small hypervisor
  milestones:
    - {milestone: Nitro v6, year: 2025}
    - {milestone: Nitro Isolation Engine, year: 2026, detail: One formally verified part, source: graviton5-design}

efa:
  name: EFA
  sources: [efa-guide, srd-transport]
  notes: The Elastic Fabric Adapter carries the traffic that leaves a scale-up domain such as the [[trn3-ultraserver]].
  introduced: 2019
  role: Carries scale-out traffic between instances
  mechanism: OS bypass through libfabric, over SRD, with multipath delivery and fast recovery
  rate: {value: n/d, note: "There is no single figure: rates depend on the instance."}

neuronswitch-v1:
  name: NeuronSwitch-v1
  source: ultraserver-launch
  notes: Joins the [[trainium3]] chips of a [[trn3-ultraserver]].
  introduced: 2025
  role: Carries scale-up traffic between accelerators
  mechanism: The scale-up switch of Trn3
