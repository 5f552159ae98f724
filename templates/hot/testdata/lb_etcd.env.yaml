resource_registry:
  Magnum::Optional::Neutron::LBaaS::HealthMonitor: OS::Octavia::HealthMonitor
  Magnum::Optional::Neutron::LBaaS::Listener: OS::Octavia::Listener
  Magnum::Optional::Neutron::LBaaS::LoadBalancer: OS::Octavia::LoadBalancer
  Magnum::Optional::Neutron::LBaaS::Pool: OS::Octavia::Pool
