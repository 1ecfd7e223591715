'use strict'
const fs = require('node:fs')
const path = require('node:path')

/** Candor writes it beside this file. @type {import('./wire').Setup} */
module.exports = JSON.parse(fs.readFileSync(path.join(__dirname, 'setup.json'), 'utf8'))
