heat_template_version: queens

description: The servers of a cluster's workers, named by serial number.

outputs:
  refs_map:
    description: The id of each server, by serial number.
    value: {}
