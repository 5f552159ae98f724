package typerule

import "time"

func awsRules() map[string]rule {
	return map[string]rule{
		"AWS::AutoScaling::AutoScalingGroup":      awsScalingGroup,
		"AWS::AutoScaling::LaunchConfiguration":   launchConfiguration,
		"AWS::AutoScaling::ScalingPolicy":         scalingPolicy("AdjustmentType", "PercentChangeInCapacity", "MinAdjustmentStep"),
		"AWS::EC2::EIPAssociation":                eipAssociation,
		"AWS::EC2::Instance":                      ec2Instance,
		"AWS::ElasticLoadBalancing::LoadBalancer": elasticLoadBalancer,
		"OS::Heat::InstanceGroup":                 instanceGroup("RollingUpdate"),
	}
}

func awsScalingGroup(f fields) {
	groupSizes(f, "MinSize", "DesiredCapacity", "MaxSize")
	if len(f.get("VPCZoneIdentifier").Elements()) > 1 {
		f.failf("VPCZoneIdentifier", "supports only one VPCZoneIdentifier")
	}
	f.atMostOne(f.set, "InstanceId", "LaunchConfigurationName")
	f.atLeastOne(f.empty, "InstanceId", "LaunchConfigurationName")
	instanceGroup("AutoScalingRollingUpdate")(f)
}

func instanceGroup(policy string) rule {
	return func(f fields) {
		if name, ok := f.text("LaunchConfigurationName"); ok && !f.DependsOn(name) {
			f.failf("LaunchConfigurationName", "needs get_resource of a launch configuration in LaunchConfigurationName")
		}
		update, ok := f.wrap(policy, f.UpdatePolicy.Get(policy))
		if !ok {
			return
		}
		if text, ok := update.text("PauseTime"); ok {
			if pause, ok := parseDuration(text); !ok || pause > time.Hour {
				update.failf("PauseTime", "needs a PauseTime of the form PT#H#M#S, of an hour at most")
			}
		}
	}
}

func blockDevices(f fields) {
	for _, mapping := range f.each("BlockDeviceMappings") {
		mapping.atLeastOne(mapping.absent, "Ebs")
		if ebs, ok := mapping.within("Ebs"); ok {
			ebs.atLeastOne(ebs.empty, "SnapshotId")
		}
	}
}

func launchConfiguration(f fields) {
	blockDevices(f)
	if f.empty("InstanceId") {
		f.needs(f.empty, "ImageId", "without InstanceId")
		f.needs(f.empty, "InstanceType", "without InstanceId")
	}
}

func eipAssociation(f fields) {
	f.atMostOne(f.set, "EIP", "AllocationId")
	f.atLeastOne(f.empty, "EIP", "AllocationId")
	if f.set("EIP") {
		f.needs(f.empty, "InstanceId", "with EIP")
	} else {
		f.atLeastOne(f.empty, "InstanceId", "NetworkInterfaceId")
	}
}

func ec2Instance(f fields) {
	f.atMostOne(f.set, "SecurityGroups", "NetworkInterfaces")
	f.atMostOne(f.set, "SecurityGroupIds", "NetworkInterfaces")
	blockDevices(f)
}

func elasticLoadBalancer(f fields) {
	check, ok := f.within("HealthCheck")
	if !ok || !check.given("Timeout") || !check.given("Interval") {
		return
	}
	timeout, timeoutOK := check.get("Timeout").ToNumber()
	interval, intervalOK := check.get("Interval").ToNumber()
	if timeoutOK && intervalOK && timeout.Num > interval.Num {
		check.failf("Timeout", "needs a health check whose Timeout is no more than its Interval")
	}
}
