// The page that live_three.mjs times: three-clouds' default layers with its sky and haze, from 200 m
// above the sea. The low preset marches one pixel in 16 each frame. There is no terrain.
import { AerialPerspectiveEffect, PrecomputedTexturesLoader } from '@takram/three-atmosphere'
import { CloudsEffect } from '@takram/three-clouds'
import * as post from 'postprocessing'
import * as three from 'three'

const CLOUD_ASSETS = '/three-clouds/assets/'
const EQUATOR_RADIUS_M = 6378137

let renderer, composer

const REPEATING = {
  wrapS: three.RepeatWrapping,
  wrapT: three.RepeatWrapping,
  wrapR: three.RepeatWrapping,
  needsUpdate: true,
}

function byteGrid(bytes, sides, filter) {
  const settings = { format: three.RedFormat, minFilter: filter, magFilter: filter }
  return Object.assign(new three.Data3DTexture(bytes, ...sides), settings, REPEATING)
}

async function loadCube(name) {
  const reply = await fetch(CLOUD_ASSETS + name)
  const bytes = new Uint8Array(await reply.arrayBuffer())
  return byteGrid(bytes, Array(3).fill(Math.round(Math.cbrt(bytes.length))), three.LinearFilter)
}

async function loadMap(name) {
  return Object.assign(await new three.TextureLoader().loadAsync(CLOUD_ASSETS + name), REPEATING)
}

// Its packages lack the blue noise that it asks for. White noise costs the same.
function whiteNoise() {
  const bytes = Uint8Array.from({ length: 128 * 128 * 64 }, () => 256 * Math.random())
  return byteGrid(bytes, [128, 128, 64], three.NearestFilter)
}

// From x east, y up and z south at sea level, to the Earth's own axes.
function localFrame(latitudeDeg, longitudeDeg) {
  const [latitude, longitude] = [latitudeDeg, longitudeDeg].map(three.MathUtils.degToRad)
  const flattening = Math.sin(latitude) ** 2 / 298.257
  return new three.Matrix4()
    .makeRotationZ(longitude + Math.PI / 2)
    .multiply(new three.Matrix4().makeRotationX(Math.PI - latitude))
    .multiply(new three.Matrix4().makeTranslation(0, EQUATOR_RADIUS_M * (1 - flattening), 0))
}

async function makeEffects(camera) {
  const clouds = new CloudsEffect(camera)
  clouds.qualityPreset = 'low'
  clouds.temporalUpscale = true
  clouds.coverage = 0.4
  clouds.shapeTexture = await loadCube('shape.bin')
  clouds.shapeDetailTexture = await loadCube('shape_detail.bin')
  clouds.localWeatherTexture = await loadMap('local_weather.png')
  clouds.turbulenceTexture = await loadMap('turbulence.png')

  const haze = new AerialPerspectiveEffect(camera, { sky: true })
  clouds.events.addEventListener('change', () =>
    Object.assign(haze, {
      overlay: clouds.atmosphereOverlay,
      shadow: clouds.atmosphereShadow,
      shadowLength: clouds.atmosphereShadowLength,
    }),
  )

  const loader = new PrecomputedTexturesLoader({ format: 'binary' })
  const tables = Object.entries(await loader.loadAsync('/three-atmosphere/assets'))
  const shared = Object.fromEntries(tables.filter(([, table]) => table))
  shared.stbnTexture = whiteNoise()
  const toEarth = localFrame(30, 35)
  for (const effect of [clouds, haze]) {
    Object.assign(effect, shared)
    effect.worldToECEFMatrix.copy(toEarth)
    effect.sunDirection.set(2, 2, 1).transformDirection(toEarth)
  }
  return [clouds, haze]
}

// Gives the name of the device that draws.
export async function build(width, height) {
  renderer = new three.WebGLRenderer({ depth: false, preserveDrawingBuffer: true })
  renderer.setSize(width, height)
  renderer.toneMappingExposure = 10
  const camera = new three.PerspectiveCamera(50, width / height, 10, 100000)
  camera.translateY(200).rotateX(three.MathUtils.degToRad(20))

  const toneMap = new post.ToneMappingEffect({ mode: post.ToneMappingMode.AGX })
  composer = new post.EffectComposer(renderer, { frameBufferType: three.HalfFloatType })
  composer.addPass(new post.RenderPass(new three.Scene(), camera))
  for (const effects of [await makeEffects(camera), [toneMap]])
    composer.addPass(new post.EffectPass(camera, ...effects))

  const gl = renderer.getContext()
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL)
}

export function draw(frames) {
  const gl = renderer.getContext()
  for (let i = 0; i < frames; i++) {
    composer.render(1 / 30)
    // Reading a pixel waits until the frame is drawn.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  }
}

export function picture() {
  return renderer.domElement.toDataURL('image/png')
}
