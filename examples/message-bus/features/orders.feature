Feature: Order messages

  Scenario: The kitchen hears of an order, and the waiter of the dish
    Given chef subscribes to 'orders'
    And waiter subscribes to 'dishes'
    When waiter publishes 'one soup' to 'orders'
    Then chef receives 'one soup'
    When chef publishes 'soup is ready' to 'dishes'
    Then waiter receives 'soup is ready'
