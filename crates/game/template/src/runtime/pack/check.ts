import type { Condition, Configs, Consequences } from './types'

/** What would stop a pack from playing. A generated pack has been checked already; an edited one may not have. */
export function problemsOf(pack: Configs): string[] {
  const ids = (items: { id: string }[]) => items.map((item) => item.id)
  const known = {
    resource: ids(pack.resources),
    action: ids(pack.actions),
    scene: ids(pack.scenes),
    image: ids(pack.images),
    sound: ids(pack.sounds),
    object: ids(pack.objects),
    text: pack.texts.map((text) => text.key),
    event: pack.sequences.map((sequence) => sequence.event),
    kind: ['sprite', 'button', 'counter', 'bar', 'label', 'panel'],
    input: ['click', 'drag', 'hover'],
    comparison: ['atLeast', 'atMost'],
  }
  const problems = new Set<string>()

  function at(file: string, owner: string) {
    const report = (problem: string) => problems.add(`${file}.json: ${owner} ${problem}.`)
    const check = {
      may(kind: keyof typeof known, id?: string | null) {
        if (id != null && !known[kind].includes(id)) report(`names the ${kind} "${id}", which doesn't exist`)
        return check
      },
      must(kind: keyof typeof known, id?: string | null) {
        if (id == null) report(`has no ${kind}`)
        return check.may(kind, id)
      },
      numbers(fields: Record<string, unknown>) {
        for (const [name, value] of Object.entries(fields))
          if (!Number.isFinite(value)) report(`needs a number for "${name}"`)
        return check
      },
      colours(colours: string[]) {
        for (const colour of colours)
          if (!/^#[0-9a-f]{6}$/i.test(colour)) report(`has the colour "${colour}", which isn't #rrggbb`)
      },
      when(conditions: Condition[]) {
        for (const { resource, is, value } of conditions)
          check.must('resource', resource).must('comparison', is).numbers({ value })
        return check
      },
      leadsTo: ({ goTo, event, sound }: Consequences) =>
        check.may('scene', goTo).may('event', event).may('sound', sound),
    }
    return check
  }

  const { width, height, theme } = pack
  at('gameConfig', 'the game')
    .numbers({ width, height })
    .colours([theme.panel, theme.text, theme.accent, theme.onAccent])
  for (const { id, start } of pack.resources) at('gameConfig', `the resource "${id}"`).numbers({ start })
  for (const action of pack.actions) {
    const check = at('gameConfig', `the action "${action.id}"`).when(action.requires)
    for (const { resource, per, amount } of [...action.costs, ...action.gains])
      check.must('resource', resource).may('resource', per).numbers({ amount })
  }
  for (const { action, everySeconds } of pack.timers)
    at('gameConfig', 'a timer').must('action', action).numbers({ everySeconds })
  for (const { action, when } of pack.triggered)
    at('gameConfig', 'a triggered action').must('action', action).when(when)
  for (const goal of pack.goals) at('gameConfig', `the goal "${goal.id}"`).when(goal.when)

  at('sceneDefinitions', 'startScene').must('scene', pack.startScene)
  for (const scene of pack.scenes)
    at('sceneDefinitions', `the scene "${scene.id}"`).must('image', scene.background)

  for (const object of pack.objects) {
    const check = at('layoutConfig', `the object "${object.id}"`).must('kind', object.kind)
    check.numbers({ x: object.x, y: object.y, width: object.width, height: object.height })
    check.may('scene', object.scene).may('image', object.image).may('text', object.text)
    check.may('resource', object.resource).when(object.visibleWhen)
    if (object.kind === 'sprite') check.must('image', object.image)
    if (object.kind === 'counter' || object.kind === 'bar') check.must('resource', object.resource)
  }
  for (const binding of pack.bindings) {
    const check = at('interactionConfig', `a binding of "${binding.object}"`).must('input', binding.on)
    check.must('object', binding.object).may('object', binding.target).may('action', binding.action)
    check.may('text', binding.hint).leadsTo(binding)
  }
  for (const trigger of pack.triggers)
    at('interactionConfig', 'a trigger').when(trigger.when).leadsTo(trigger)

  for (const { event, scene, when, steps } of pack.sequences) {
    const check = at('timelineConfig', `the sequence "${event}"`).may('scene', scene).when(when)
    for (const step of steps)
      check.may('text', step.text).may('image', step.character).may('sound', step.sound)
  }
  for (const { scene, ambient, lights } of pack.lighting)
    at('lightingRenderConfig', 'a lighting')
      .must('scene', scene)
      .colours([ambient, ...lights.map((light) => light.color)])

  return [...problems]
}
