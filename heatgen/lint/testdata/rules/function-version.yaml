heat_template_version: 2015-04-30
outputs:
  settings:
    value: {map_merge: [{a: 1}, {b: 2}]}
