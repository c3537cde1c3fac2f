<?xml version="1.0"?>
<!-- Six axes and a gripper. At zero it points straight up, and it reaches 0.8 m from its shoulder. -->
<robot name="arm">
  <link name="base">
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.075" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.06" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="upper_arm">
    <collision>
      <geometry><sphere radius="0.06"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.165"/>
      <geometry><cylinder radius="0.04" length="0.33"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <collision>
      <geometry><sphere radius="0.05"/></geometry>
    </collision>
    <collision>
      <geometry><mesh filename="forearm.obj"/></geometry>
    </collision>
  </link>
  <link name="wrist">
    <collision>
      <origin xyz="0 0 0.03"/>
      <geometry><cylinder radius="0.028" length="0.06"/></geometry>
    </collision>
  </link>
  <link name="knuckle">
    <collision>
      <geometry><sphere radius="0.032"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.035"/>
      <geometry><cylinder radius="0.025" length="0.05"/></geometry>
    </collision>
  </link>
  <link name="palm">
    <collision>
      <origin xyz="0 0 0.0175"/>
      <geometry><box size="0.04 0.1 0.035"/></geometry>
    </collision>
  </link>
  <link name="left_finger">
    <collision>
      <origin xyz="0 0 0.035"/>
      <geometry><box size="0.02 0.01 0.07"/></geometry>
    </collision>
  </link>
  <link name="right_finger">
    <collision>
      <origin xyz="0 0 0.035"/>
      <geometry><box size="0.02 0.01 0.07"/></geometry>
    </collision>
  </link>
  <link name="tool"/>

  <joint name="shoulder_pan" type="revolute">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="50" velocity="2"/>
  </joint>
  <joint name="shoulder_lift" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="50" velocity="2"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.33"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.8" upper="2.8" effort="50" velocity="2"/>
  </joint>
  <joint name="forearm_roll" type="revolute">
    <parent link="forearm"/>
    <child link="wrist"/>
    <origin xyz="0 0 0.22"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="50" velocity="2"/>
  </joint>
  <joint name="wrist_pitch" type="revolute">
    <parent link="wrist"/>
    <child link="knuckle"/>
    <origin xyz="0 0 0.08"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.1" upper="2.1" effort="50" velocity="2"/>
  </joint>
  <joint name="wrist_roll" type="revolute">
    <parent link="knuckle"/>
    <child link="palm"/>
    <origin xyz="0 0 0.06"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="50" velocity="2"/>
  </joint>
  <joint name="gripper" type="prismatic">
    <parent link="palm"/>
    <child link="left_finger"/>
    <origin xyz="0 0.006 0.035"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.035" effort="50" velocity="0.1"/>
  </joint>
  <joint name="gripper_mirror" type="prismatic">
    <parent link="palm"/>
    <child link="right_finger"/>
    <origin xyz="0 -0.006 0.035"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.035" upper="0" effort="50" velocity="0.1"/>
    <mimic joint="gripper" multiplier="-1"/>
  </joint>
  <joint name="tool_mount" type="fixed">
    <parent link="palm"/>
    <child link="tool"/>
    <origin xyz="0 0 0.085"/>
  </joint>
</robot>
