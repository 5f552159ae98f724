heat_template_version: 2015-04-30
conditions:
  public: true
resource:
  network: {type: OS::Neutron::Net}
