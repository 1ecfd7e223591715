// scittle compiles ClojureScript in the page, so building is only gathering files.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'

cpSync('src', 'dist', { recursive: true })
for (const name of ['react', 'react-dom']) cpSync(`node_modules/${name}/umd/${name}.production.min.js`, `dist/${name}.js`)
for (const name of ['scittle.js', 'scittle.reagent.js']) cpSync(`node_modules/scittle/dist/dev/${name}`, `dist/${name}`)

// `candor mutate` finds handlers through the globals of a shadow-cljs development build, which scittle hides.
const plugin = readFileSync('node_modules/scittle/dist/dev/scittle.re-frame.js', 'utf8')
const end = plugin.lastIndexOf('}).call(this);')
writeFileSync('dist/scittle.re-frame.js', `${plugin.slice(0, end)}window.re_frame = re_frame; window.cljs = $APP.cljs;\n${plugin.slice(end)}`)
