// Times three-clouds' low preset in Chromium on llvmpipe, for live_peers.py.
//
//     xvfb-run -a node live_three.mjs PACKAGES WIDTH HEIGHT FRAMES PICTURE.png
//
// PACKAGES is the folder that holds node_modules. Prints the CPU seconds that all of the browser's
// processes spend on a frame. The page's files are handed to it from the disk: it has no network.
import { execFileSync } from 'node:child_process'
import { createRequire } from 'node:module'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const WARM_UP_FRAMES = 3

const [folder, width, height, frames, picture] = process.argv.slice(2)
const modules = path.resolve(folder, 'node_modules')
const need = createRequire(modules + path.sep)

function bundlePage() {
  const entry = fileURLToPath(new URL('live_three_page.mjs', import.meta.url))
  const options = { bundle: true, write: false, globalName: 'bench', nodePaths: [modules] }
  return need('esbuild').buildSync({ entryPoints: [entry], ...options }).outputFiles[0].text
}

function startBrowser() {
  return need('playwright-core').chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    // Chromium has no sandbox for root.
    chromiumSandbox: process.getuid() !== 0,
    env: { ...process.env, LIBGL_ALWAYS_SOFTWARE: '1' },
    args: [
      '--enable-gpu',
      '--use-angle=gl',
      '--ignore-gpu-blocklist',
      '--disable-gpu-watchdog',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND',
    ],
  })
}

async function openPage(browser) {
  const page = await browser.newPage({ viewport: { width: +width, height: +height } })
  await page.route('**/*', route => {
    const { pathname } = new URL(route.request().url())
    if (pathname.includes('/assets/'))
      return route.fulfill({ path: path.join(modules, '@takram', pathname) })
    return route.fulfill({ contentType: 'text/html', body: '<!doctype html>' })
  })
  await page.goto('http://bench.invalid/')
  await page.addScriptTag({ content: bundlePage() })
  return page
}

async function cpuSeconds(session) {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo')
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0)
}

const browser = await startBrowser()
try {
  const page = await openPage(browser)
  const device = await page.evaluate(size => bench.build(...size), [+width, +height])
  if (!device.includes('llvmpipe')) throw new Error(`Chromium draws with ${device}, not llvmpipe`)
  const session = await browser.newBrowserCDPSession()
  await page.evaluate(count => bench.draw(count), WARM_UP_FRAMES)
  const start = await cpuSeconds(session)
  await page.evaluate(count => bench.draw(count), +frames)
  console.log(((await cpuSeconds(session)) - start) / frames)
  const url = await page.evaluate(() => bench.picture())
  need('node:fs').writeFileSync(picture, url.slice(url.indexOf(',') + 1), 'base64')
} finally {
  await browser.close()
}
