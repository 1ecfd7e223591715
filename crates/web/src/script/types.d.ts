// What the steps send, as their Rust types serialise.

type Pattern = { source: string; flags: string }
type TextMatch = { text: string } | { regex: Pattern }
type Identity = { role: string | null; name: TextMatch | null }
type RawKind = 'css' | 'id' | 'xpath' | 'text' | 'label' | 'placeholder' | 'testid'
type Selector = { role?: Identity } & { [kind in RawKind]?: string }

interface Link {
  selector: Selector
  containing: TextMatch[]
  nth: number | null
  outside: Selector[]
  verify: Identity | null
}

type Locator = { written: string; links: Link[] }
type State = 'enabled' | 'disabled' | 'checked' | 'unchecked' | 'focused'

type Condition =
  | { kind: 'text'; text: string }
  | { kind: 'visible'; element: Locator }
  | { kind: 'has-text'; element: Locator; text: string; exact: boolean }
  | { kind: 'has-value'; element: Locator; value: string }
  | { kind: 'has-attribute'; element: Locator; name: string; value: string }
  | { kind: 'is'; element: Locator; state: State }
  | { kind: 'count'; element: Locator; count: number }
  | { kind: 'title'; title: string }
  | { kind: 'on'; location: string; exact: boolean }
  | { kind: 'on-matching'; regex: Pattern }

type Source =
  | { kind: 'text'; element: Locator }
  | { kind: 'attribute'; element: Locator; name: string }
  | { kind: 'address' }

/** Comes with every call. `ms` is what is left of the step's deadline. In a trial, a page that has been quiet for
 * `patience`, with nothing due within `horizon`, is not waited for. */
type Terms = { ms: number; interval: number; testid: string; base: string | null; patience?: number; horizon?: number }

type Explanation = { actual: string; remedy?: string }
type Answer = { met: unknown; clipboard?: string[] } | { unmet: Explanation & { timed_out: boolean; is_quiet?: boolean } }

type Scope = Element | Document
type Point = { x: number; y: number }
type Box = { left: number; top: number; right: number; bottom: number }
/** Where content can show, and the element that limits it: none for the page itself. */
type Region = Box & { by: Element | null }
/** Why something cannot be seen, and the element to blame. */
type Hidden = { how: string; by: Element | null }

/** An intent of the glossary. A member with `instances` is a collection of that intent. */
type Intent = { name: string; location: string | null; root: Link | null; members: { name: string; link: Link; instances: string | null }[] }
