// Types for the module `candor`, which the runner supplies to step files. Nothing needs to be installed.

declare module 'candor' {
  /** Defines a step by a Cucumber expression or a regex. A table or doc string comes after the arguments. */
  export function step(pattern: string | RegExp, code: StepCode): void
  export function step(pattern: string | RegExp, options: StepOptions, code: StepCode): void

  /** Defines code that runs around scenarios: those tagged `@hook=NAME`, or all of them if it is global. */
  export function hook(definition: Hook): void

  /** Defines a set of features with the system that they run against. */
  export function group(definition: Group): void

  /** Defines how actors get a live handle on one type of interface. */
  export function adapter<Handle>(definition: Adapter<Handle>): void

  /** An error to throw when the machinery broke and no answer existed. The scenario is `error`, not `failed`. */
  export function noAnswer(message: string): Error

  /** An error to throw when a check could not be made. The scenario is `incomplete`, not `failed`. */
  export function notAttempted(message: string): Error

  export type StepCode = (ctx: Context, ...args: any[]) => StepReturn | Promise<StepReturn>

  /** A plain object replaces your part of `ctx`. */
  export type StepReturn = void | 'pending' | 'skipped' | Record<string, any>

  export interface StepOptions {
    /** The type of interface that the step acts through. Its subject gets a capability of that type. */
    interface?: string
    /** Which arguments, counted from 1, are the subject and the object. */
    svo?: { subject?: number; verb?: string; object?: number }
    /** Sets the default deadline. Later steps still run after an `assertion` that could not be attempted. */
    class?: 'action' | 'assertion' | 'navigation' | 'message'
    /** Abilities that the interface's adapter must declare. */
    needs?: string[]
    /** The bindings that the step produces. */
    provides?: string[]
    /** Replaces `step-timeout-ms`. */
    timeoutMs?: number
    /** Shown by `candor steps`. */
    help?: string
    example?: string
  }

  /** One for each scenario. Keep what you like on it; the capabilities of your adapters are here by interface name. */
  export interface Context {
    [key: string]: any
    readonly seed: number
    readonly bindings: Readonly<Record<string, string>>
    /** The step that is running. Hooks have none. */
    readonly step: StepInfo
    readonly group: StartedGroup | undefined
    readonly timing: Readonly<Required<TimingSetting>>
    /** The browser of the step's subject, or else the scenario's only one. */
    readonly web: Web
    /** The capability of any actor that the plan knows. */
    capability<Handle = any>(interfaceName: string, subject?: string): Handle
    /** Sets `{name}` for later steps. Declare it under `provides`. */
    bind(name: string, value: string | number): void
    /** Binds the named groups of the first match and returns them. Throws without a match. */
    capture(regex: RegExp, text: string): Record<string, string>
    /** Keeps a file with the step, for the reports. */
    attach(kind: string, data: Evidence['data'], options?: Omit<Evidence, 'data'>): void
    /** Runs any step by its text. It may use only actors that the plan knows. */
    run(text: string): Promise<void>
    /** Overrides the timing of everything that `action` does. */
    withTiming<T>(timing: TimingSetting, action: () => T): T
    /** Calls `probe` until it gives something truthy. A throw counts as "not yet"; a timeout shows the last one. */
    pollUntil<T>(probe: () => T, options?: PollOptions): Promise<Exclude<Awaited<T>, false | null | undefined>>
  }

  export interface StepInfo {
    keyword: string
    text: string
    subject?: string
    /** The name of the interface that it acts through. */
    interface?: string
    table?: DataTable
    docString?: string
  }

  export class DataTable {
    constructor(rows: string[][])
    raw(): string[][]
    /** Without the header. */
    rows(): string[][]
    /** Each row as an object, keyed by the header. */
    hashes(): Record<string, string>[]
    /** Two columns as keys and values. */
    rowsHash(): Record<string, string>
    transpose(): DataTable
  }

  export interface TimingSetting {
    deadlineMs?: number
    intervalMs?: number
  }

  export interface PollOptions extends TimingSetting {
    /** What is waited for, to show on a timeout. */
    description?: string
  }

  /** `{ element }` holds an element as a step writes it, such as `Login.submit`; an `{element}` argument is one. */
  export type Element = { containing?: string; within?: Element | string } & (
    | { role: string; name?: string | RegExp }
    | { css: string }
    | { id: string }
    | { xpath: string }
    | { text: string }
    | { label: string }
    | { placeholder: string }
    | { testid: string }
    | { element: string }
  )

  /** Each method runs the built-in step of the same name. A string target is an element as a step writes it. */
  export interface Web {
    open(location: string): Promise<void>
    goBack(): Promise<void>
    goForward(): Promise<void>
    refresh(): Promise<void>
    click(target: Element | string): Promise<void>
    doubleClick(target: Element | string): Promise<void>
    rightClick(target: Element | string): Promise<void>
    hover(target: Element | string): Promise<void>
    fill(target: Element | string, value: string | number): Promise<void>
    type(value: string | number): Promise<void>
    clear(target: Element | string): Promise<void>
    select(target: Element | string, option: string): Promise<void>
    check(target: Element | string): Promise<void>
    uncheck(target: Element | string): Promise<void>
    press(key: string): Promise<void>
    scrollTo(target: Element | string): Promise<void>
    upload(target: Element | string, file: string): Promise<void>
    /** Here a string is text on the page. */
    see(target: Element | string, withText?: string): Promise<void>
    /** Here a string is text on the page. */
    notSee(target: Element | string): Promise<void>
    waitFor(target: Element | string): Promise<void>
    text(target: Element | string): Promise<string>
    attribute(target: Element | string, name: string): Promise<string>
    url(): Promise<string>
    evaluate(source: string): Promise<void>
    /** What the app has exposed at a path such as `model.items[0]`, as JSON. */
    state(path: string): Promise<any>
  }

  export interface Hook {
    name: string
    /** Runs for every scenario, or for those that `tags` selects. */
    global?: boolean
    tags?: string
    /** Its scenarios run alone. */
    requiresSerial?: boolean
    /** The bindings that `before` returns. */
    provides?: string[]
    timeoutMs?: number
    /** What it returns is merged into `ctx`, and its keys become bindings. */
    before?(call: HookCall): MaybePromise<void | Record<string, any>>
    /** It may claim files that it wrote as attachments. */
    after?(call: HookCall & { result: Result }): MaybePromise<void | { attachments: Claim[] }>
  }

  export interface HookCall {
    ctx: Context
    scenario: { name: string; feature: string; rule?: string; file: string; line: number; tags: string[] }
    seed: number
    /** A folder for this scenario's files. */
    artifactsDir: string
    group?: StartedGroup
    baseUrl?: string
  }

  export interface Result {
    status: 'passed' | 'skipped' | 'pending' | 'incomplete' | 'failed' | 'error'
    error?: { message: string; stack?: string }
    durationMs: number
  }

  export interface Claim {
    kind: string
    path: string
    mediaType?: string
  }

  export interface Group {
    label: string
    /** Files, folders and globs. By default the project's features. */
    features?: string[]
    baseUrl?: string
    /** The adapters that `start` will return. */
    adapters?: Adapter[]
    /** How long `start`, and `stop`, may take. */
    timeoutMs?: number
    /** Runs in a process of its own, so scenarios share nothing with it but the data that it returns. */
    start?(call: GroupCall): MaybePromise<void | Started>
  }

  export interface GroupCall {
    config: Record<string, any>
    seed: number
    resultsDir: string
  }

  export interface Started {
    stop?(): unknown
    baseUrl?: string
    /** JSON for hooks, steps and adapters, as `group.data`. */
    data?: unknown
    adapters?: StartedAdapter[]
  }

  /** What it leaves out is as the group declared it; what it gives must agree. */
  export interface StartedAdapter {
    name: string
    type?: string
    abilities?: string[]
    capture?: string[]
    /** JSON for its `provision`. */
    data?: unknown
  }

  export interface StartedGroup {
    label: string
    data: any
  }

  export interface Adapter<Handle = any> {
    name: string
    /** The type of interface that it serves. */
    type: string
    abilities?: string[]
    /** Called once for each actor of a scenario. */
    provision(request: Provision): MaybePromise<Handle>
    release?(handle: Handle): unknown
    /** Kinds of evidence, by the name that `[capture]` uses. */
    capture?: Record<string, CaptureKind<Handle>>
    /** For each call of `provision`, `take` and `release`. */
    timeoutMs?: number
  }

  export interface Provision {
    subject?: string
    /** The name of the interface. */
    interface: string
    /** The adapter's own keys under `[interfaces.NAME]`. */
    options: Record<string, any>
    baseUrl?: string
    /** What its group's `start` returned for it. */
    data?: any
    group?: StartedGroup
    seed: number
  }

  export interface CaptureKind<Handle> {
    /** Each capture holds only what arrived since the one before. */
    drains?: boolean
    /** Returns nothing where there is nothing to show. */
    take(handle: Handle): MaybePromise<Evidence | undefined | null | void>
  }

  export interface Evidence {
    data: string | Uint8Array
    mediaType?: string
    extension?: string
    /** A few lines that reports show in place. */
    excerpt?: string
  }

  export type MaybePromise<T> = T | Promise<T>
}
