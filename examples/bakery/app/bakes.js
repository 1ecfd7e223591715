export const BAKES = [
  {
    name: 'Country loaf', cents: 550, vegan: true, colour: '#c98b47',
    crust: 'M52 72c-8-66 104-66 96 0z', cuts: 'M76 52l10-15M95 52l10-17M114 52l10-14',
  },
  {
    name: 'Dark rye', cents: 480, vegan: true, colour: '#6b4226',
    crust: 'M58 72V44c-12-26 96-26 84 0v28z', cuts: 'M78 38h1M98 34h1M120 38h1M88 46h1M110 45h1',
  },
  {
    name: 'Baguette', cents: 220, vegan: true, colour: '#dba45c',
    crust: 'M38 54l120-30c16-3 20 18 5 22L43 76c-16 3-20-18-5-22z', cuts: 'M58 63l12-11M84 57l12-11M110 50l12-11M136 44l12-11',
  },
  {
    name: 'Croissant', cents: 280, vegan: false, colour: '#e09f3e',
    crust: 'M50 70c0-66 100-66 100 0-8 6-16-2-24-12q-26-8-52 0c-8 10-16 18-24 12z', cuts: 'M68 42l10 9M88 29l4 18M112 29l-4 18M132 42l-10 9',
  },
  {
    name: 'Cardamom bun', cents: 340, vegan: false, colour: '#b9783f',
    crust: 'M67 46a33 31 0 1 1 0 1z', cuts: 'M100 47a5 5 0 0 1 10 0 11 11 0 0 1-22 0 17 17 0 0 1 34 0 22 20 0 0 1-30 19',
  },
  {
    name: 'Lemon tart', cents: 420, vegan: false, colour: '#e8bd34',
    crust: 'M52 42q48-22 96 0l-12 30H64z', cuts: 'M72 50l4 14M91 50l1 14M109 50l-1 14M128 50l-4 14',
  },
]
