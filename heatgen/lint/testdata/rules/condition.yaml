heat_template_version: wallaby
conditions:
  public: {not: private}
  private: {not: public}
resources:
  outside: {type: OS::Neutron::Net, condition: public}
  inside: {type: OS::Neutron::Net, condition: privat}
