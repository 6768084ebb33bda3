<mujoco model="point-goal">
  <compiler angle="radian"/>
  <option timestep="0.005"/>
  <statistic center="0 0 0" extent="4.5"/>
  <visual>
    <global azimuth="60" elevation="-42"/>
    <headlight ambient="0.35 0.35 0.37" diffuse="0.25 0.25 0.25" specular="0 0 0"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.42 0.5 0.6" rgb2="0.13 0.15 0.19" width="64" height="384"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.27 0.3 0.35" rgb2="0.25 0.28 0.33" mark="edge"
             markrgb="0.36 0.4 0.46" width="256" height="256"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true" specular="0.1"/>
    <material name="frame" rgba="0.18 0.19 0.22 1" specular="0.4" shininess="0.4"/>
    <material name="shell" rgba="0.74 0.76 0.79 1" specular="0.3" shininess="0.4"/>
    <material name="barrier" rgba="0.95 0.72 0.15 1" specular="0.3" shininess="0.4"/>
    <material name="goal" rgba="0.25 0.85 0.45 0.6" emission="0.5"/>
  </asset>

  <default>
    <default class="decor">
      <geom type="box" contype="0" conaffinity="0" density="0" group="2"/>
    </default>
  </default>

  <worldbody>
    <light name="key" type="directional" pos="-1 -1.5 3" dir="0.35 0.45 -1" diffuse="0.65 0.63 0.58"/>
    <light name="fill" type="directional" pos="2 2 2" dir="-0.6 -0.5 -0.6" diffuse="0.2 0.22 0.26" castshadow="false"/>
    <geom name="floor" type="plane" pos="0 0 0" size="0 0 0.1" material="floor"/>

    <!-- The spec's robot is added here. -->
    <site name="robot_mount" pos="-2 0 0" group="4"/>

    <body name="walls">
      <geom type="box" pos="2.75 0 0.08" size="0.05 2.2 0.08" material="shell"/>
      <geom type="box" pos="-2.75 0 0.08" size="0.05 2.2 0.08" material="shell"/>
      <geom type="box" pos="0 2.15 0.08" size="2.7 0.05 0.08" material="shell"/>
      <geom type="box" pos="0 -2.15 0.08" size="2.7 0.05 0.08" material="shell"/>
    </body>

    <body name="pillars">
      <body name="pillar1" pos="-0.8 0.7 0">
        <geom type="cylinder" pos="0 0 0.25" size="0.2 0.25" material="shell"/>
        <geom class="decor" type="cylinder" pos="0 0 0.42" size="0.203 0.03" material="barrier"/>
      </body>
      <body name="pillar2" pos="-0.5 -0.6 0">
        <geom type="cylinder" pos="0 0 0.25" size="0.2 0.25" material="shell"/>
        <geom class="decor" type="cylinder" pos="0 0 0.42" size="0.203 0.03" material="barrier"/>
      </body>
      <body name="pillar3" pos="0.6 0.3 0">
        <geom type="cylinder" pos="0 0 0.25" size="0.2 0.25" material="shell"/>
        <geom class="decor" type="cylinder" pos="0 0 0.42" size="0.203 0.03" material="barrier"/>
      </body>
      <body name="pillar4" pos="0.9 -0.9 0">
        <geom type="cylinder" pos="0 0 0.25" size="0.2 0.25" material="shell"/>
        <geom class="decor" type="cylinder" pos="0 0 0.42" size="0.203 0.03" material="barrier"/>
      </body>
    </body>

    <body name="goal" pos="2 0 0" mocap="true">
      <geom class="decor" type="cylinder" pos="0 0 0.003" size="0.2 0.003" material="goal"/>
      <geom class="decor" type="sphere" pos="0 0 0.4" size="0.06" material="goal"/>
    </body>
  </worldbody>
</mujoco>
