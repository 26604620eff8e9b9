// A scene's lights and all its effects, in one pass. An effect with a strength of 0 is off.
#pragma phaserTemplate(shaderName)

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform sampler2D uMainSampler;
uniform vec2 size; // In the game's pixels.
uniform float time;
uniform vec3 ambient;
uniform vec3 lightPlaces[MOST_LIGHTS]; // x, y and radius, in the game's pixels.
uniform vec3 lightColours[MOST_LIGHTS];
uniform float vignette;
uniform float bloom;
uniform float pixelate;
uniform float sepia;
uniform float scanlines;
uniform float ripple;

varying vec2 outTexCoord;

vec3 artAt(vec2 point) {
  vec2 place = clamp(point, vec2(0.5), size - 0.5) / size;
  return texture2D(uMainSampler, vec2(place.x, 1.0 - place.y)).rgb;
}

vec3 lightAt(vec2 point) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < MOST_LIGHTS; i++) {
    if (lightPlaces[i].z <= 0.0) break;
    float near = 1.0 - smoothstep(0.0, lightPlaces[i].z, distance(point, lightPlaces[i].xy));
    sum += lightColours[i] * near * (1.0 + 0.04 * sin(time * 2.3 + float(i) * 1.7));
  }
  return sum;
}

// The bright parts around a point, sampled along a golden-angle spiral.
vec3 glowAt(vec2 point) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 20; i++) {
    float angle = float(i) * 2.39996;
    sum += max(artAt(point + vec2(cos(angle), sin(angle)) * (1.0 + float(i) * 0.6)) - 0.6, 0.0);
  }
  return sum / 20.0;
}

void main() {
  vec2 screen = vec2(outTexCoord.x, 1.0 - outTexCoord.y) * size;
  vec2 point = screen + ripple * vec2(4.0 * sin(screen.y * 0.045 + time * 1.8), 2.5 * sin(screen.x * 0.03 + time * 1.3));
  if (pixelate > 0.0) {
    float cell = 1.0 + ceil(pixelate * 6.0);
    point = (floor(point / cell) + 0.5) * cell;
  }

  // Light first makes up for the dark, and only then brightens a little, so that no lamp bleaches the art.
  vec3 light = 1.0 - exp(-1.5 * lightAt(point));
  vec3 colour = artAt(point) * (ambient + (1.12 - ambient) * light);
  colour += (1.0 - min(colour, 1.0)) * light * 0.1;

  if (bloom > 0.0) colour += (1.0 - min(colour, 1.0)) * glowAt(point) * bloom * 2.0;
  colour = mix(colour, dot(colour, vec3(0.3, 0.59, 0.11)) * vec3(1.15, 0.98, 0.76), sepia);
  colour *= 1.0 - scanlines * 0.45 * (0.5 + 0.5 * sin(screen.y * 1.5708 - time * 3.0));
  colour *= 1.0 - vignette * 0.85 * smoothstep(0.3, 0.78, distance(outTexCoord, vec2(0.5)));
  gl_FragColor = vec4(colour, 1.0);
}
