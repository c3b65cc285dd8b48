// Opens examples/three.html in headless Chromium on each model in the working folder that is named.
// Prints the page's title, and saves a picture of it as MODEL.png.
import {execSync} from 'node:child_process';
import path from 'node:path';
import {chromium} from 'playwright-core';

await using browser = await chromium.launch({
  executablePath: execSync('command -v chromium').toString().trim(),
  args: ['--disable-quic', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
});
const page = await browser.newPage({viewport: {width: 256, height: 256}});
page.on('pageerror', (error) => { console.error(error); process.exit(1); });
// All requests are answered from files, so there is no server.
await page.route('**', (route) => {
  const name = decodeURIComponent(new URL(route.request().url()).pathname);
  const folder = name === '/three.html' ? path.join(import.meta.dirname, '../examples')
      : name.startsWith('/node_modules/') ? import.meta.dirname : '.';
  return route.fulfill({path: path.join(folder, name)}).catch(() => route.abort());
});
for (const model of process.argv.slice(2)) {
  await page.goto(`http://localhost/three.html?model=${model}`);
  await page.waitForFunction(() => document.title !== 'loading');
  await page.screenshot({path: `${model}.png`});
  console.log(await page.title());
}
