(ns ferry
  (:require [re-frame.core :as rf]
            [reagent.dom :as dom]))

(rf/reg-event-db :start (fn [_ _] {:tickets [] :fares {:adult 12 :child 5}}))
(rf/reg-event-db :add (fn [db [_ kind]] (update db :tickets conj kind)))
(rf/reg-event-db :clear (fn [db _] (assoc db :tickets [])))

(rf/reg-sub :total (fn [{:keys [tickets fares]} _] (reduce + (map fares tickets))))

(defn page []
  [:main
   [:h1 "Ferry tickets"]
   [:button {:on-click #(rf/dispatch [:add :adult])} "Add an adult"]
   [:button {:on-click #(rf/dispatch [:add :child])} "Add a child"]
   [:button {:on-click #(rf/dispatch [:clear])} "Start again"]
   [:p "Total: €" @(rf/subscribe [:total])]])

(rf/dispatch-sync [:start])
(dom/render [page] (js/document.getElementById "app"))
