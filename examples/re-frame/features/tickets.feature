Feature: Tickets

  Background:
    Given alice opens the browser to '/'

  Scenario: Clicks reach app-db
    When alice clicks the 'Add an adult' button
    And alice clicks the 'Add a child' button
    Then alice expects app-db '[:tickets]' to satisfy '(= v [:adult :child])'
    And alice expects subscription '[:total]' to satisfy '#(= % 17)'

  Scenario: Events reach the page
    When alice dispatches '[:add :child]'
    And alice evaluates ClojureScript '(swap! re-frame.db/app-db assoc-in [:fares :child] 3)'
    Then alice should see 'Total: €3'
    When alice clicks the 'Start again' button
    Then alice expects app-db '[:tickets]' to satisfy 'empty?'
