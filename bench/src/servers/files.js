import { serve } from './http.js'

serve({})
