# The CONSERVER_CONFIG_FILE of the API and the worker. The link loads each vCon and saves it again. Its list of tags is
# empty, so that whatever differs afterwards is the doing of that load and save.
links:
  tag:
    module: links.tag
    options:
      tags: []
storages: {}
chains:
  conformance:
    ingress_lists: [conformance_in]
    links: [tag]
    storages: []
    egress_lists: [conformance_out]
    enabled: 1
