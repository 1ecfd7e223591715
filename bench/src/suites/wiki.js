import { execFileSync } from 'node:child_process'
import { inBench } from '../files.js'
import { actor, containing, css, placeholder, role, within } from '../steps.js'

const alice = actor('alice')
const story = css('.tc-tiddler-view-frame')
/** @param {string} title */
const tiddler = (title) => containing(story, title)
/** @param {string} title */
const draft = (title) => [alice.clicks(role('button', 'new tiddler')), alice.fills(css('input.tc-titlebar'), title)]
const confirm = alice.clicks(role('button', 'Confirm changes to this tiddler'))

/** @param {string} title */
const bareDraft = (title) => `await click("[aria-label^=new]"); await fill("input.tc-titlebar", "${title}");`
const BARE_CONFIRM = 'await click("[aria-label^=Confirm]");'

/** TiddlyWiki's empty edition: one page of 2.5 MB that builds itself on every load. @type {import('../browser-project.js').Suite} */
export default {
  name: 'wiki',
  scenarios: 12,
  server: 'files.js',
  serve: true,
  writeApp(app) {
    const [program, edition] = ['tiddlywiki.js', 'editions/empty'].map((path) => inBench(`node_modules/tiddlywiki/${path}`))
    execFileSync(process.execPath, [program, edition, '--output', app, '--render', '$:/core/save/all', 'index.html', 'text/plain'])
  },
  journeys: {
    'Write and tag': (n) => [
      alice.opens('/'),
      ...draft(`Recipe ${n}`),
      alice.fills(placeholder('tag name'), 'Baking'),
      alice.presses('Enter'),
      confirm,
      alice.reads(tiddler(`Recipe ${n}`), 'Baking'),
      alice.counts(2, story),
      alice.sees(role('link', `Recipe ${n}`)),
    ],
    'Close and find': (n) => [
      alice.opens('/'),
      ...draft(`Meeting ${n}`),
      confirm,
      alice.clicks(within(role('button', 'close'), tiddler(`Meeting ${n}`))),
      alice.counts(1, story),
      alice.fills(role('searchbox'), `Meeting ${n}`),
      alice.presses('ArrowDown'),
      alice.presses('Enter'),
      alice.sees(tiddler(`Meeting ${n}`)),
    ],
    'Rename the wiki': (n) => [
      alice.opens('/'),
      alice.fills(within(role('textbox'), containing(role('row'), 'Title of this')), `Notebook ${n}`),
      alice.reads(css('.tc-site-title'), `Notebook ${n}`),
      alice.clicks(role('button', 'control panel')),
      alice.counts(2, story),
      alice.sees(tiddler('Basics')),
    ],
  },
  bare: {
    'Write and tag': (n) => `${bareDraft(`Recipe${n}`)} await fill("[placeholder^=tag]", "Baking"); await press("[placeholder^=tag]", 13);
      await find(".tc-tag-list-item"); ${BARE_CONFIRM} await find("[data-tiddler-title=Recipe${n}] .tc-tag-label");`,
    'Close and find': (n) => `${bareDraft(`Meeting${n}`)} ${BARE_CONFIRM} await click("[data-tiddler-title=Meeting${n}] [aria-label=close]");
      await fill("[type=search]", "Meeting${n}"); location.hash = "Meeting${n}"; await find(".tc-search-drop-down"); await find("[data-tiddler-title=Meeting${n}]");`,
    'Rename the wiki': (n) => `await fill("td input", "Notebook${n}"); await click("[aria-label^=control]"); await find("[data-tiddler-title$=ControlPanel]");`,
  },
}
