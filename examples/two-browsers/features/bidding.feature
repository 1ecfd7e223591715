Feature: Bidding across browsers

  Scenario: A bid from Firefox reaches Chromium
    Given alice opens the browser to `/?lot={unique}`
    And alice fills the 'Your name' field with 'Alice'
    And [firefox] bob opens the browser to `/?lot={unique}`
    And [firefox] bob fills the 'Your name' field with 'Bob'
    When alice fills the 'Your bid' field with '40'
    And alice clicks the 'Bid' button
    Then [firefox] bob should see the status with text 'Alice leads with €40'
    When [firefox] bob fills the 'Your bid' field with '55'
    And [firefox] bob clicks the 'Bid' button
    Then alice should see 'You have been outbid'
    But [firefox] bob should not see 'You have been outbid'
