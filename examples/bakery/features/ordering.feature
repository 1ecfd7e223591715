Feature: Ordering ahead
  Adding a bake and ordering under a name are macros, defined in candor.toml.

  Background:
    Given alice opens the browser to '/'
    And alice adds 'Croissant' to the basket

  @smoke
  Scenario: The basket adds up, and outlasts a reload
    When alice adds 'Country loaf' to the basket
    And alice refreshes the page
    Then alice should see the 'Basket' region with text 'Total €8.30'

  Scenario: An order needs a name
    When alice clicks the 'Check out' button
    And alice clicks the 'Place order' button
    Then alice should see the alert with text 'Tell us who will collect it'
    When alice presses Escape
    Then alice should not see the dialog

  Scenario: Choosing when to collect
    When alice clicks the 'Check out' button
    And alice selects '12:00' from the 'Collect at' field
    And alice fills the 'Name' field with 'Alice'
    And alice presses Enter
    Then alice should see the status with text 'is ready at 12:00'

  Scenario: Cancelling an order by its number
    Given alice orders as 'Alice'
    And alice captures the status matching /Order (?<number>\d+)/
    When alice clicks the 'Cancel' button in the listitem containing {number}
    Then alice should see `Order {number} is cancelled`
    And alice should not see the 'Your orders' heading
