<!-- A six-joint arm with an offset wrist and a parallel gripper. It stands straight up at zero. -->
<mujoco model="arm6">
  <compiler angle="radian"/>
  <!-- A scene that sets none of these takes them from here. -->
  <option timestep="0.004" integrator="implicitfast" cone="elliptic" impratio="10"/>

  <asset>
    <material name="shell" rgba="0.84 0.85 0.87 1" specular="0.6" shininess="0.7"/>
    <material name="graphite" rgba="0.16 0.17 0.2 1" specular="0.4" shininess="0.5"/>
    <material name="steel" rgba="0.68 0.71 0.75 1" specular="0.9" shininess="0.8"/>
    <material name="rubber" rgba="0.07 0.07 0.08 1" specular="0.05" shininess="0.1"/>
    <material name="accent" rgba="0.1 0.55 0.95 1" specular="0.5" shininess="0.6" emission="0.15"/>
  </asset>

  <default>
    <!-- Every part touches the scene. Of the robot's own parts, only the hand and the lower links touch each other. -->
    <geom type="cylinder" material="shell" density="600" contype="8" conaffinity="1"/>
    <joint damping="1" armature="0.2"/>
    <position inheritrange="1"/>
    <default class="lower">
      <geom contype="2" conaffinity="5"/>
    </default>
    <default class="hand">
      <geom type="box" material="graphite" contype="4" conaffinity="1"/>
    </default>
    <default class="pad">
      <geom type="box" material="rubber" contype="4" conaffinity="1" priority="1" condim="4" friction="1.2 0.01"
            solref="0.01 1" solimp="0.95 0.99 0.001"/>
    </default>
    <default class="trim">
      <geom material="accent" contype="0" conaffinity="0" density="0" group="2"/>
    </default>
    <default class="finger">
      <joint type="slide" axis="0 1 0" range="0 0.04" damping="40" armature="0.2" solreflimit="0.01 1"/>
    </default>
    <default class="large">
      <position kp="2500" kv="160" forcerange="-120 120"/>
    </default>
    <default class="small">
      <position kp="600" kv="30" forcerange="-30 30"/>
    </default>
  </default>

  <worldbody>
    <body name="base">
      <geom class="lower" material="graphite" pos="0 0 0.008" size="0.105 0.008"/>
      <geom class="trim" material="steel" pos="0 0 0.02" size="0.088 0.004"/>
      <geom class="lower" fromto="0 0 0.016 0 0 0.11" size="0.07"/>
      <body name="link1" pos="0 0 0.12" gravcomp="1">
        <joint name="joint1" axis="0 0 1" range="-3.1 3.1"/>
        <geom class="trim" material="graphite" pos="0 0 0" size="0.066 0.012"/>
        <geom class="trim" pos="0 0 0" size="0.067 0.003"/>
        <geom class="lower" fromto="0 0 0.01 0 0 0.17" size="0.064"/>
        <geom class="trim" material="graphite" pos="0 0 0.17" size="0.059 0.006"/>
        <geom class="trim" pos="0 0 0.17" size="0.0435 0.008"/>
        <geom class="trim" material="steel" pos="0 0 0.17" size="0.0358 0.011"/>
        <geom class="trim" material="graphite" fromto="0 0 0.1 0 0.08 0.1" size="0.056"/>
        <body name="link2" pos="0 0.135 0.1" gravcomp="1">
          <joint name="joint2" axis="0 1 0" range="-2.2 2.2"/>
          <geom class="lower" fromto="0 -0.058 0 0 0.058 0" size="0.064"/>
          <geom class="trim" material="graphite" fromto="0 -0.064 0 0 0.064 0" size="0.059"/>
          <geom class="trim" fromto="0 -0.066 0 0 0.066 0" size="0.0435"/>
          <geom class="trim" material="steel" fromto="0 -0.069 0 0 0.069 0" size="0.0358"/>
          <geom class="lower" material="steel" fromto="0 0 0.05 0 0 0.35" size="0.043"/>
          <geom class="trim" material="graphite" pos="0 0 0.085" size="0.047 0.012"/>
          <geom class="trim" pos="0 0 0.085" size="0.048 0.003"/>
          <geom class="trim" material="graphite" pos="0 0 0.32" size="0.047 0.012"/>
          <geom class="trim" pos="0 0 0.32" size="0.048 0.003"/>
          <geom class="lower" fromto="0 -0.052 0.4 0 0.052 0.4" size="0.056"/>
          <geom class="trim" material="graphite" fromto="0 -0.058 0.4 0 0.058 0.4" size="0.051"/>
          <geom class="trim" fromto="0 -0.06 0.4 0 0.06 0.4" size="0.0381"/>
          <geom class="trim" material="steel" fromto="0 -0.063 0.4 0 0.063 0.4" size="0.0314"/>
          <body name="link3" pos="0 -0.118 0.4" gravcomp="1">
            <joint name="joint3" axis="0 1 0" range="-2.7 2.7"/>
            <geom fromto="0 -0.048 0 0 0.048 0" size="0.054"/>
            <geom class="trim" material="graphite" fromto="0 -0.054 0 0 0.054 0" size="0.049"/>
            <geom class="trim" fromto="0 -0.056 0 0 0.056 0" size="0.0367"/>
            <geom class="trim" material="steel" fromto="0 -0.059 0 0 0.059 0" size="0.0302"/>
            <geom material="steel" fromto="0 0 0.04 0 0 0.32" size="0.035"/>
            <geom class="trim" material="graphite" pos="0 0 0.075" size="0.039 0.012"/>
            <geom class="trim" pos="0 0 0.075" size="0.04 0.003"/>
            <geom class="trim" material="graphite" pos="0 0 0.295" size="0.039 0.012"/>
            <geom class="trim" pos="0 0 0.295" size="0.04 0.003"/>
            <geom fromto="0 -0.042 0.36 0 0.042 0.36" size="0.043"/>
            <geom class="trim" material="graphite" fromto="0 -0.048 0.36 0 0.048 0.36" size="0.038"/>
            <geom class="trim" fromto="0 -0.05 0.36 0 0.05 0.36" size="0.0292"/>
            <geom class="trim" material="steel" fromto="0 -0.053 0.36 0 0.053 0.36" size="0.0241"/>
            <body name="link4" pos="0 0.096 0.36" gravcomp="1">
              <joint name="joint4" axis="0 1 0" range="-3.1 3.1"/>
              <geom class="trim" material="graphite" fromto="0 -0.06 0 0 0 0" size="0.036"/>
              <geom fromto="0 0 0.052 0 0 -0.048" size="0.042"/>
              <geom class="trim" material="graphite" pos="0 0 -0.048" size="0.037 0.006"/>
              <geom class="trim" pos="0 0 -0.048" size="0.0286 0.008"/>
              <geom class="trim" material="steel" pos="0 0 -0.048" size="0.0235 0.011"/>
              <body name="link5" pos="0 0 0.1" gravcomp="1">
                <joint name="joint5" axis="0 0 1" range="-3.1 3.1"/>
                <geom class="trim" material="graphite" fromto="0 0 -0.06 0 0 0" size="0.036"/>
                <geom fromto="0 -0.048 0 0 0.048 0" size="0.042"/>
                <geom class="trim" material="graphite" fromto="0 -0.054 0 0 0.054 0" size="0.037"/>
                <geom class="trim" fromto="0 -0.056 0 0 0.056 0" size="0.0286"/>
                <geom class="trim" material="steel" fromto="0 -0.059 0 0 0.059 0" size="0.0235"/>
                <body name="link6" pos="0 0.06 0" gravcomp="1">
                  <joint name="joint6" axis="0 1 0" range="-3.1 3.1"/>
                  <geom material="steel" fromto="0 -0.005 0 0 0.02 0" size="0.033"/>
                  <!-- Its origin is the point between the fingertips. -->
                  <body name="gripper" pos="0 0.155 0" xyaxes="0 0 -1 -1 0 0" gravcomp="1">
                    <site name="tool" size="0.004" group="4"/>
                    <geom class="hand" type="cylinder" pos="0 0 -0.125" size="0.034 0.012"/>
                    <geom class="hand" material="shell" pos="0 0 -0.095" size="0.026 0.042 0.02"/>
                    <geom class="hand" type="cylinder" material="shell" pos="0 0.042 -0.095" size="0.026 0.02"/>
                    <geom class="hand" type="cylinder" material="shell" pos="0 -0.042 -0.095" size="0.026 0.02"/>
                    <geom class="trim" type="box" material="graphite" pos="0 0 -0.072" size="0.018 0.06 0.004"/>
                    <geom class="trim" type="box" pos="0 0 -0.095" size="0.0268 0.024 0.003"/>
                    <body name="left_finger" gravcomp="1">
                      <joint name="left_finger" class="finger"/>
                      <geom class="trim" type="box" material="steel" pos="0 0.013 -0.062" size="0.014 0.013 0.007"/>
                      <geom class="hand" material="steel" pos="0 0.009 -0.026" size="0.01 0.005 0.038"/>
                      <geom name="left_pad" class="pad" pos="0 0.002 -0.004" size="0.011 0.002 0.017"/>
                      <geom class="trim" type="box" pos="0 0.0145 -0.036" size="0.006 0.001 0.016"/>
                    </body>
                    <body name="right_finger" quat="0 0 0 1" gravcomp="1">
                      <joint name="right_finger" class="finger"/>
                      <geom class="trim" type="box" material="steel" pos="0 0.013 -0.062" size="0.014 0.013 0.007"/>
                      <geom class="hand" material="steel" pos="0 0.009 -0.026" size="0.01 0.005 0.038"/>
                      <geom name="right_pad" class="pad" pos="0 0.002 -0.004" size="0.011 0.002 0.017"/>
                      <geom class="trim" type="box" pos="0 0.0145 -0.036" size="0.006 0.001 0.016"/>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <tendon>
    <fixed name="fingers" range="0 0.04" limited="false">
      <joint joint="left_finger" coef="0.5"/>
      <joint joint="right_finger" coef="0.5"/>
    </fixed>
  </tendon>

  <equality>
    <joint joint1="left_finger" joint2="right_finger" solref="0.01 1" solimp="0.95 0.99 0.001"/>
  </equality>

  <actuator>
    <position name="joint1" joint="joint1" class="large"/>
    <position name="joint2" joint="joint2" class="large"/>
    <position name="joint3" joint="joint3" class="large"/>
    <position name="joint4" joint="joint4" class="small"/>
    <position name="joint5" joint="joint5" class="small"/>
    <position name="joint6" joint="joint6" class="small"/>
    <!-- Half the opening, in metres. -->
    <position name="gripper" tendon="fingers" kp="6000" forcerange="-70 70"/>
  </actuator>

  <!-- The tool points down from (0.42, 0, 0.25), with the fingers open along y. -->
  <keyframe>
    <key name="home" qpos="-0.2724 -0.0517 2.0659 -0.4435 -1.5708 -0.2724 0.04 0.04" ctrl="-0.2724 -0.0517 2.0659 -0.4435 -1.5708 -0.2724 0.04"/>
  </keyframe>
</mujoco>
