import { isPicture } from '@/markdown/target'

/** The server's limits, which are those of the strictest providers. */
const MAX_BYTES = 3_750_000
const MAX_SIDE = 8000
/** Providers scale a picture down to about this anyway. */
const FITTED_SIDE = 2048

/** A smaller JPEG of a picture that is too large for a model, as a phone's photos are. Any other file stays as it is. */
export async function fitImage(file: File): Promise<File> {
  // The server says what is wrong with one that can't be decoded.
  const image = isPicture(file.name) && (await createImageBitmap(file).catch(() => undefined))
  if (!image) return file
  const side = Math.max(image.width, image.height)
  if (file.size <= MAX_BYTES && side <= MAX_SIDE) return file

  const scale = Math.min(FITTED_SIDE / side, 1)
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale))
  const pen = canvas.getContext('2d')
  if (!pen) return file
  // JPEG would turn what is transparent black.
  pen.fillStyle = 'white'
  pen.fillRect(0, 0, canvas.width, canvas.height)
  pen.drawImage(image, 0, 0, canvas.width, canvas.height)
  const jpeg = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 })
  return new File([jpeg], file.name.replace(/\.\w+$/, '.jpg'))
}
