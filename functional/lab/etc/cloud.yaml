  $CLOUD:
    region_name: RegionOne
    identity_api_version: 3
    auth:
      auth_url: $AUTH_URL
      username: $CLOUD_USER
      password: "$LAB_PASSWORD"
      project_name: $CLOUD_PROJECT
      user_domain_name: Default
      project_domain_name: Default
