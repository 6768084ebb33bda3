<!-- A differential-drive base that faces +x and fits in a circle of radius 0.19 m. -->
<mujoco model="rover">
  <compiler angle="radian"/>
  <option integrator="implicitfast"/>

  <asset>
    <material name="shell" rgba="0.84 0.85 0.87 1" specular="0.6" shininess="0.7"/>
    <material name="graphite" rgba="0.16 0.17 0.2 1" specular="0.4" shininess="0.5"/>
    <material name="steel" rgba="0.68 0.71 0.75 1" specular="0.9" shininess="0.8"/>
    <material name="rubber" rgba="0.07 0.07 0.08 1" specular="0.05" shininess="0.1"/>
    <material name="accent" rgba="1 0.45 0.1 1" specular="0.5" shininess="0.6" emission="0.15"/>
    <material name="lamp" rgba="0.6 0.9 1 1" emission="1"/>
  </asset>

  <default>
    <geom type="cylinder"/>
    <velocity kv="1" ctrlrange="-20 20" forcerange="-1 1"/>
    <default class="trim">
      <geom material="accent" contype="0" conaffinity="0" density="0" group="2"/>
    </default>
    <default class="caster">
      <geom type="sphere" size="0.02" material="steel" mass="0.05" condim="1" priority="1"/>
    </default>
    <default class="wheel">
      <joint axis="0 1 0" armature="0.005"/>
      <!-- It rolls on one point, so that turning on the spot does not scrub. -->
      <geom type="ellipsoid" size="0.07 0.018 0.07" mass="0.3" group="3" friction="1.2"/>
    </default>
  </default>

  <worldbody>
    <body name="base" pos="0 0 0.07">
      <freejoint name="base"/>
      <geom name="bumper" material="graphite" pos="0 0 0" size="0.18 0.03" mass="4" group="3"/>
      <geom class="trim" type="box" material="graphite" size="0.115 0.125 0.028"/>
      <geom class="trim" material="graphite" pos="0.055 0 0" size="0.125 0.028"/>
      <geom class="trim" material="graphite" pos="-0.055 0 0" size="0.125 0.028"/>
      <geom class="trim" pos="0.053 0 0.031" size="0.122 0.004"/>
      <geom class="trim" pos="-0.053 0 0.031" size="0.122 0.004"/>
      <geom class="trim" type="box" material="shell" pos="0 0 0.055" size="0.05 0.12 0.02"/>
      <geom class="trim" material="shell" pos="0.05 0 0.055" size="0.12 0.02"/>
      <geom class="trim" material="shell" pos="-0.05 0 0.055" size="0.12 0.02"/>
      <geom class="trim" material="graphite" pos="0.06 0 0.09" size="0.04 0.016"/>
      <geom class="trim" pos="0.06 0 0.109" size="0.036 0.003"/>
      <geom class="trim" type="sphere" material="lamp" pos="0.155 0.045 0.055" size="0.012"/>
      <geom class="trim" type="sphere" material="lamp" pos="0.155 -0.045 0.055" size="0.012"/>
      <!-- A millimetre off the floor, so that the wheels carry the weight. -->
      <geom name="front_caster" class="caster" pos="0.14 0 -0.049"/>
      <geom name="rear_caster" class="caster" pos="-0.14 0 -0.049"/>
      <body name="left_wheel" pos="0 0.15 0" childclass="wheel">
        <joint name="left_wheel"/>
        <geom name="left_wheel"/>
        <geom class="trim" material="rubber" zaxis="0 1 0" size="0.07 0.018"/>
        <geom class="trim" material="steel" zaxis="0 1 0" size="0.045 0.02"/>
        <geom class="trim" type="box" size="0.036 0.021 0.007"/>
      </body>
      <body name="right_wheel" pos="0 -0.15 0" childclass="wheel">
        <joint name="right_wheel"/>
        <geom name="right_wheel"/>
        <geom class="trim" material="rubber" zaxis="0 1 0" size="0.07 0.018"/>
        <geom class="trim" material="steel" zaxis="0 1 0" size="0.045 0.02"/>
        <geom class="trim" type="box" size="0.036 0.021 0.007"/>
      </body>
    </body>
  </worldbody>

  <!-- Radians a second. -->
  <actuator>
    <velocity name="left_wheel" joint="left_wheel"/>
    <velocity name="right_wheel" joint="right_wheel"/>
  </actuator>
</mujoco>
