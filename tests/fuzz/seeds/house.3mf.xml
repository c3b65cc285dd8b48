<model unit="inch"><resources><basematerials id="1"><base name="a" displaycolor="#FF0000"/></basematerials>
<colorgroup id="2"><color color="#00FF0080"/></colorgroup><texture2d id="3" path="/a.png"/>
<texture2dgroup id="4" texid="3"><tex2coord u="0" v="1"/></texture2dgroup>
<multiproperties id="5" pids="1 2 4"><multi pindices="0 0 0"/></multiproperties>
<object id="6" pid="1" pindex="0"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0" a="b"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2" pid="5" p1="0" paint_color="04003"/><triangle v1="2" v2="1" v3="0" pid="2" p1="0" p2="0" p3="0"/></triangles>
<trianglesets><triangleset><refrange startindex="0" endindex="1"/></triangleset></trianglesets></mesh></object>
<object id="7"><components><component objectid="6" transform="1 0 0 0 1 0 0 0 1 0 0 0"/></components></object>
</resources><build><item objectid="7"/></build></model>
<config><object id="6"><volume firstid="0" lastid="0"><metadata key="volume_type" value="NegativeVolume"/></volume></object>
<object id="7"><part id="6" subtype="normal_part"><mesh_stat face_count="2"/></part></object></config>
