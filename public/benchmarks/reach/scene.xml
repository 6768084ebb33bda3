<mujoco model="reach">
  <compiler angle="radian"/>
  <statistic center="0.35 0 0.2" extent="1"/>
  <visual>
    <global azimuth="160" elevation="-22"/>
    <headlight ambient="0.35 0.35 0.37" diffuse="0.25 0.25 0.25" specular="0 0 0"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.42 0.5 0.6" rgb2="0.13 0.15 0.19" width="64" height="384"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.27 0.3 0.35" rgb2="0.25 0.28 0.33" mark="edge"
             markrgb="0.36 0.4 0.46" width="256" height="256"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true" specular="0.1"/>
    <material name="frame" rgba="0.18 0.19 0.22 1" specular="0.4" shininess="0.4"/>
    <material name="wood" rgba="0.62 0.49 0.35 1" specular="0.2" shininess="0.3"/>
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
    <geom name="floor" type="plane" pos="0 0 -0.75" size="0 0 0.1" material="floor"/>

    <body name="table" pos="0.375 0 0">
      <geom name="table" type="box" pos="0 0 -0.02" size="0.625 0.55 0.02" material="wood"/>
      <geom class="decor" pos="0 0 -0.065" size="0.575 0.5 0.025" material="frame"/>
      <geom class="decor" pos="0.55 0.475 -0.42" size="0.025 0.025 0.33" material="frame"/>
      <geom class="decor" pos="0.55 -0.475 -0.42" size="0.025 0.025 0.33" material="frame"/>
      <geom class="decor" pos="-0.55 0.475 -0.42" size="0.025 0.025 0.33" material="frame"/>
      <geom class="decor" pos="-0.55 -0.475 -0.42" size="0.025 0.025 0.33" material="frame"/>
    </body>
    <!-- The spec's robot is added here. -->
    <site name="robot_mount" group="4"/>

    <body name="obstacle" pos="0.53 0.16 0">
      <geom name="obstacle" type="box" pos="0 0 0.115" size="0.15 0.012 0.115" material="barrier"/>
      <geom class="decor" pos="0 0 0.195" size="0.151 0.013 0.012" material="frame"/>
      <geom class="decor" pos="0 0 0.004" size="0.16 0.035 0.004" material="frame"/>
    </body>
    <body name="goal" pos="0.48 0.34 0.1" mocap="true">
      <geom class="decor" type="sphere" size="0.02" material="goal"/>
    </body>
  </worldbody>
</mujoco>
