/** Something of all that the renderer draws. It needs no file. */
export const SHOWCASE = `
<mujoco>
  <statistic extent="2"/>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".3 .5 .7" rgb2="0 0 .1" width="32" height="192"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1=".2 .3 .4" rgb2=".6 .6 .5" width="50" height="50" colorspace="sRGB"/>
    <texture name="dice" type="cube" builtin="flat" rgb1="1 .9 .7" mark="cross" markrgb="0 0 0" width="16"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true" reflectance=".3"/>
    <material name="tiles" texture="tiles" texrepeat="2 1"/>
    <material name="dice" texture="dice" specular="1" shininess=".3"/>
    <mesh name="wedge" vertex="0 0 0  .3 0 0  0 .3 0  0 0 .3  .2 .2 .2"/>
    <hfield name="hill" nrow="3" ncol="3" size=".2 .2 .15 .02" elevation="0 0 0  0 1 .3  0 .5 0"/>
  </asset>
  <worldbody>
    <light pos="1 -1 2.5" dir="-.4 .4 -1" cutoff="50"/>
    <light type="directional" pos="-1 0 3" dir=".3 .1 -1" diffuse=".3 .2 .2"/>
    <camera name="front" pos="0 -1.8 .9" xyaxes="1 0 0  0 .35 1"/>
    <camera name="above" pos="0 0 3" projection="orthographic" fovy="2"/>
    <geom type="plane" size="0 0 .1" material="floor"/>
    <geom type="hfield" hfield="hill" pos="-.7 .4 .02" rgba=".3 .6 .3 1"/>
    <geom type="cylinder" size=".1 .2" pos=".7 .3 .2" material="tiles"/>
    <geom type="mesh" mesh="wedge" pos="-.6 -.3 0" rgba=".9 .5 .1 1"/>
    <geom type="ellipsoid" size=".2 .1 .25" pos=".25 -.5 .25" rgba=".2 .4 1 .4"/>
    <site name="hook" pos=".3 0 1" size=".03" rgba="1 1 0 1"/>
    <body name="die" pos="0 0 .6" euler="20 30 10">
      <freejoint/>
      <geom type="box" size=".12 .12 .12" material="dice"/>
      <site name="eye" pos="0 0 .12" size=".02"/>
      <camera name="rider" pos="0 -.13 .2" xyaxes="1 0 0  0 1 1" fovy="100"/>
    </body>
    <body name="pill" pos="-.2 .3 .4" euler="60 40 0">
      <freejoint/>
      <geom type="capsule" size=".07 .15" rgba=".8 .1 .1 1"/>
      <geom size=".1" pos=".1 0 .1" rgba=".9 .9 .9 1"/>
    </body>
    <flexcomp name="cloth" type="grid" count="3 3 1" spacing=".1 .1 .1" pos=".6 -.3 .7" dim="2" radius=".005" rgba=".7 .2 .7 1">
      <edge equality="true"/>
    </flexcomp>
    <flexcomp name="rope" type="grid" count="4 1 1" spacing=".1 .1 .1" pos="-.5 0 .8" dim="1" radius=".015" rgba="0 .8 .8 1">
      <edge equality="true"/>
    </flexcomp>
  </worldbody>
  <tendon><spatial width=".01" rgba="1 1 1 1"><site site="hook"/><site site="eye"/></spatial></tendon>
</mujoco>`;
