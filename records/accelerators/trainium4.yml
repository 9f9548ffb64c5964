name: Trainium4
source: ultraserver-launch
notes: The announced successor to [[trainium3]]. The announcement describes plans; no specification is recorded.

vendor: AWS
available: {value: n/d, note: On the roadmap.}
interconnect: {value: nvlink-fusion, qualifier: planned}
roadmap: NVLink Fusion, Graviton and EFA in MGX racks
