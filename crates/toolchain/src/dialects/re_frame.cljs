(let [candor-say (fn [kind text] (js/JSON.stringify (js-obj kind text)))
      candor-show (fn [value] (binding [*print-length* 100 *print-level* 10] (pr-str value)))
      candor-threw (fn [error] (candor-say "misses" (str "it threw " (or (ex-message error) error))))
      ;; A channel outside the page awaits no promise, so the page is asked for it.
      candor-await (fn [value finish]
                     (if (instance? js/Promise value)
                       (do (aset (aget js/window "__candor__") "later" (.then value finish candor-threw))
                           (candor-say "later" "window.__candor__.later"))
                       (finish value)))
      candor-one (fn [forms] (if (= 1 (count forms)) (first forms) (throw (js/Error. "expected one form"))))
      candor-vector (fn [forms] (let [form (candor-one forms)] (if (vector? form) form [form])))
      candor-judge (fn [value forms is-about-v]
                     (let [form (candor-one forms)
                           finish (fn [holds] (candor-say (if holds "holds" "misses") (candor-show value)))]
                       (cond
                         (fn? form) (candor-await (form value) finish)
                         is-about-v (candor-await form finish)
                         (or (set? form) (keyword? form)) (finish (form value))
                         :else (candor-say "invalid" "the predicate is neither a function nor a form about v"))))]
  (try BODY (catch :default error (candor-threw error))))
