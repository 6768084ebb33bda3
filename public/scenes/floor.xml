<!-- The scene of a spec that names none. -->
<mujoco model="floor">
  <asset>
    <texture name="tiles" type="2d" builtin="checker" rgb1=".27 .3 .35" rgb2=".23 .26 .31" width="64" height="64"/>
    <material name="tiles" texture="tiles" texuniform="true" texrepeat="2 2"/>
  </asset>
  <worldbody>
    <light pos="1 -1 3" dir="-.3 .3 -1" directional="true"/>
    <geom name="floor" type="plane" size="0 0 .1" material="tiles"/>
  </worldbody>
</mujoco>
