heat_template_version: wallaby

description: |
  Two lines
  of description.

parameter_groups:
  - label: Basics
    description: What everyone sets.
    parameters: [name, count]

parameters:
  name:
    type: string
    label: Name
    description: A name.
    default: web
    immutable: true
    constraints:
      - length:
          min: 1
      - allowed_pattern: "[a-z]+"
        description: Lower case only.
    tags: [basic]
  count:
    type: number
    default: 3
    constraints:
      - range:
          min: 0.5
          max: 9
      - modulo:
          step: 2
          offset: 1
      - allowed_values: [1, 3]
  debug:
    type: boolean
    default: false
  zones:
    type: comma_delimited_list
    default: [a, b]
  settings:
    type: json
    default:
      size: 1
  password:
    type: string
    default: ""
    hidden: true

conditions:
  single: {equals: [{get_param: count}, 1]}
  either:
    or:
      - single
      - {get_param: debug}
      - {and: [{not: single}, {contains: [a, {get_param: zones}]}, true]}

resources:
  first:
    type: OS::Heat::Value
    deletion_policy: Retain
    metadata:
      note: kept
    properties:
      value: {get_param: password}

  second:
    type: OS::Heat::Value
    condition: either
    depends_on: [first]
    properties:
      value:
        - {get_param: name}
        - {if: [either, {get_param: count}]}

  network:
    type: OS::Neutron::Net
    external_id: "3f1c"

outputs:
  pseudo:
    value:
      - {get_param: 'OS::stack_name'}
      - {get_param: 'OS::stack_id'}
      - {get_param: 'OS::project_id'}
  param:
    value: {get_param: [settings, size]}
  resource:
    value:
      - {get_resource: network}
      - {get_resource: network}
  attr:
    value:
      - {get_attr: [network, subnets, 0]}
      - {get_attr: [network]}
  file:
    value: {get_file: notes.txt}
  if:
    value: {if: [single, one, many]}
  replace:
    value: {str_replace: {template: hello NAME, params: {NAME: {get_param: name}}}}
  replace_strict:
    value:
      str_replace_strict:
        template: hello NAME
        params:
          NAME: {get_param: name}
  replace_vstrict:
    value:
      str_replace_vstrict:
        template: hello NAME
        params:
          NAME: {get_param: name}
  split:
    value:
      - {str_split: [",", 'a,b']}
      - {str_split: [",", 'a,b', 1]}
  join:
    value: {list_join: ["-", {get_param: zones}, [c]]}
  concat:
    value:
      - {list_concat: [{get_param: zones}, {get_param: zones}]}
      - {list_concat_unique: [{get_param: zones}, {get_param: zones}]}
  filter:
    value: {filter: [[a], {get_param: zones}]}
  repeat:
    value:
      repeat:
        for_each:
          "<zone>": {get_param: zones}
        template:
          zone: "<zone>"
  repeat_zipped:
    value:
      repeat:
        for_each:
          "<a>": {get_param: zones}
          "<b>": ["1", "2"]
        template: "<a>=<b>"
        permutations: false
  merge:
    value: {map_merge: [{get_param: settings}, {more: true}]}
  map_replace:
    value: {map_replace: [{get_param: settings}, {keys: {size: count}}]}
  digest:
    value: {digest: [sha256, {get_param: name}]}
  url:
    value:
      make_url:
        scheme: https
        host: {get_param: name}
        port: 6443
        path: /a b
        query:
          q: "1"
  yaql:
    value: {yaql: {expression: "$.data.len()", data: {get_param: zones}}}
  contains:
    value: {contains: [a, {get_param: zones}]}
  conditional:
    description: Null for one.
    condition: {not: single}
    value: {get_param: count}
