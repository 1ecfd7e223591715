// What Candor and this process say to each other. The Rust side of it is in src/wire.

export interface Setup {
  /** Candor's working folder, which the paths in messages are relative to. */
  workingFolder: string
  stepFiles: string[]
  /** Whether the project named its step files itself. */
  stepsAreExplicit: boolean
  cucumberConfig: string | null
  profiles: string[]
}

export interface Place { file: string; line: number }

export interface Fault {
  kind: 'wrong' | 'no-answer' | 'not-attempted'
  message: string
  expected?: string
  actual?: string
  remedy?: string
  stack?: string
  place?: Place
}

export interface Diagnostic extends Partial<Place> {
  severity: 'note' | 'warning' | 'error'
  code: string
  message: string
  suggestion?: string
}

export interface Need { interface: string; type: string; subject: string | null }

export interface ScenarioInfo extends Place {
  feature: string
  rule: string | null
  tags: string[]
  needs: Need[]
  group: { label: string; data: unknown } | null
  baseUrl: string | null
  artifactsDir: string
  seed: number
}

export type Bindings = Record<string, string>

/** Calls that run back to back, until one does not pass. */
export interface Batch {
  /** Begins a scenario, and so ends the one before. */
  begin?: [id: number, name: string]
  /** Comes before the first call that reads it, and again when a live session has gained steps. */
  scenario?: ScenarioInfo
  bindings?: Bindings
  data?: Record<string, unknown>
  calls: [id: number, request: Request | PackedStep][]
}

export type Message =
  | { batch: Batch }
  | { cancel: number }
  | { reply: { id: number; value: any; fault: Fault | null } }
  | { exit: true }

export type RawArgument = [parameterType: string | null, text: string | null, groups: (string | null)[]]

export type Argument =
  | { value: string | number }
  | { element: string }
  | { regex: { source: string; flags: string } }
  | RawArgument

export interface Timing { deadlineMs: number; intervalMs: number; described: string }

export interface StepRequest {
  op: 'step'
  definition: number
  arguments: Argument[]
  block: { table: string[][] } | { doc_string: { content: string; media_type: string | null } } | null
  timeoutMs: number
  /** None for a cucumber-js step. */
  about: { keyword: string; text: string; subject: string | null; need: Need | null; timing: Timing } | null
}

export type PackedStep = [definition: number, timeoutMs: number, arguments: Argument[], block: StepRequest['block'], about: StepRequest['about']]

export interface HookRequest {
  op: 'hook'
  definition: number
  /** Which written step a per-step hook is around. */
  step: number | null
  /** Given to an After. */
  outcome: { status: import('candor').Result['status']; error: Fault | null; duration_ms: number } | null
}

export interface ProvisionRequest {
  op: 'provision'
  /** The group that declares the adapter, if one does. */
  group: number | null
  adapter: number
  data: unknown
  need: Need
  options: Record<string, unknown>
  baseUrl: string | null
}

export type Request =
  | StepRequest
  | HookRequest
  | ProvisionRequest
  | { op: 'capture'; need: Need; kind: string }
  | { op: 'release'; need: Need }
  | { op: 'start'; definition: number; config: Record<string, any>; seed: number; resultsDir: string }
  | { op: 'stop' }
  | { op: 'runHook'; definition: number }
  | { op: 'ping' }

/** How a call that threw nothing ended. */
export interface Returned { status?: 'pending' | 'skipped'; value?: unknown }

export interface Evidence { base64: string; mediaType: string; extension: string; excerpt?: string }
