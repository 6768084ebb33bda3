<!-- A seven-joint arm with a parallel gripper. It stands straight up at zero and reaches 0.93 m from its shoulder. -->
<mujoco model="arm7">
  <compiler angle="radian"/>
  <!-- A scene that sets none of these takes them from here. -->
  <option timestep="0.004" integrator="implicitfast" cone="elliptic" impratio="10"/>

  <asset>
    <material name="shell" rgba="0.84 0.85 0.87 1" specular="0.6" shininess="0.7"/>
    <material name="graphite" rgba="0.16 0.17 0.2 1" specular="0.4" shininess="0.5"/>
    <material name="steel" rgba="0.68 0.71 0.75 1" specular="0.9" shininess="0.8"/>
    <material name="rubber" rgba="0.07 0.07 0.08 1" specular="0.05" shininess="0.1"/>
    <material name="accent" rgba="1 0.45 0.1 1" specular="0.5" shininess="0.6" emission="0.15"/>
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
      <geom class="lower" fromto="0 0 0.016 0 0 0.13" size="0.074"/>
      <body name="link1" pos="0 0 0.14" gravcomp="1">
        <joint name="joint1" axis="0 0 1" range="-2.9 2.9"/>
        <geom class="trim" material="graphite" pos="0 0 0" size="0.071 0.012"/>
        <geom class="trim" pos="0 0 0" size="0.072 0.003"/>
        <geom class="lower" fromto="0 0 0.01 0 0 0.07" size="0.068"/>
        <geom class="lower" type="capsule" fromto="0 0 0.07 0 0 0.14" size="0.068"/>
        <body name="link2" pos="0 0 0.16" gravcomp="1">
          <joint name="joint2" axis="0 1 0" range="-2 2"/>
          <geom class="lower" fromto="0 -0.07 0 0 0.07 0" size="0.072"/>
          <geom class="trim" material="graphite" fromto="0 -0.076 0 0 0.076 0" size="0.067"/>
          <geom class="trim" fromto="0 -0.078 0 0 0.078 0" size="0.049"/>
          <geom class="trim" material="steel" fromto="0 -0.081 0 0 0.081 0" size="0.0403"/>
          <geom class="lower" fromto="0 0 0 0 0 0.17" size="0.057"/>
          <body name="link3" pos="0 0 0.18" gravcomp="1">
            <joint name="joint3" axis="0 0 1" range="-2.9 2.9"/>
            <geom class="trim" material="graphite" pos="0 0 0" size="0.055 0.012"/>
            <geom class="trim" pos="0 0 0" size="0.056 0.003"/>
            <geom class="lower" fromto="0 0 0.01 0 0 0.17" size="0.053"/>
            <body name="link4" pos="0 0 0.18" gravcomp="1">
              <joint name="joint4" axis="0 1 0" range="-2.6 2.6"/>
              <geom fromto="0 -0.058 0 0 0.058 0" size="0.062"/>
              <geom class="trim" material="graphite" fromto="0 -0.064 0 0 0.064 0" size="0.057"/>
              <geom class="trim" fromto="0 -0.066 0 0 0.066 0" size="0.0422"/>
              <geom class="trim" material="steel" fromto="0 -0.069 0 0 0.069 0" size="0.0347"/>
              <geom fromto="0 0 0 0 0 0.16" size="0.047"/>
              <body name="link5" pos="0 0 0.17" gravcomp="1">
                <joint name="joint5" axis="0 0 1" range="-2.9 2.9"/>
                <geom class="trim" material="graphite" pos="0 0 0" size="0.045 0.012"/>
                <geom class="trim" pos="0 0 0" size="0.046 0.003"/>
                <geom fromto="0 0 0.01 0 0 0.16" size="0.042"/>
                <body name="link6" pos="0 0 0.17" gravcomp="1">
                  <joint name="joint6" axis="0 1 0" range="-2.1 2.1"/>
                  <geom fromto="0 -0.046 0 0 0.046 0" size="0.05"/>
                  <geom class="trim" material="graphite" fromto="0 -0.052 0 0 0.052 0" size="0.045"/>
                  <geom class="trim" fromto="0 -0.054 0 0 0.054 0" size="0.034"/>
                  <geom class="trim" material="steel" fromto="0 -0.057 0 0 0.057 0" size="0.028"/>
                  <geom fromto="0 0 0 0 0 0.072" size="0.04"/>
                  <body name="link7" pos="0 0 0.08" gravcomp="1">
                    <joint name="joint7" axis="0 0 1" range="-3 3"/>
                    <geom class="trim" material="graphite" pos="0 0 0" size="0.039 0.012"/>
                    <geom class="trim" pos="0 0 0" size="0.04 0.003"/>
                    <geom material="steel" pos="0 0 0.014" size="0.032 0.006"/>
                    <!-- Its origin is the point between the fingertips. -->
                    <body name="gripper" pos="0 0 0.155" gravcomp="1">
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
    <position name="joint4" joint="joint4" class="large"/>
    <position name="joint5" joint="joint5" class="small"/>
    <position name="joint6" joint="joint6" class="small"/>
    <position name="joint7" joint="joint7" class="small"/>
    <!-- Half the opening, in metres. -->
    <position name="gripper" tendon="fingers" kp="6000" forcerange="-70 70"/>
  </actuator>

  <!-- The tool points down from (0.42, 0, 0.25), with the fingers open along y. -->
  <keyframe>
    <key name="home" qpos="0 0.3326 0 1.7126 0 1.0964 0 0.04 0.04" ctrl="0 0.3326 0 1.7126 0 1.0964 0 0.04"/>
  </keyframe>
</mujoco>
