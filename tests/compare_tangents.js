// Prints the largest difference between the tangents in an unindexed three.js JSON and those of the
// reference MikkTSpace, which three.js ships.
import fs from 'node:fs';
import * as mikk from 'three/examples/jsm/libs/mikktspace.module.js';

await mikk.ready;
const {position, normal, uv, tangent} = JSON.parse(fs.readFileSync(process.argv[2])).data.attributes;
const reference = mikk.generateTangents(...[position, normal, uv].map(({array}) => new Float32Array(array)));
console.log(reference.reduce((most, value, i) => Math.max(most, Math.abs(value - tangent.array[i])), 0));
