Feature: Bidding against each other
  One person acts, and another sees the result. No step sleeps: each waits for what it expects.

  Background:
    Given alice joins the sale as 'Alice'
    And bob joins the sale as 'Bob'
    And alice bids '40'
    And bob should see the status with text 'Alice leads with €40'

  Scenario: A higher bid takes the lead
    When bob bids '55'
    Then alice should see the status with text 'Bob leads with €55'
    And alice should see 'You have been outbid'
    But bob should not see 'You have been outbid'

  Scenario: A lower bid is refused, and only its bidder is told
    When bob bids '30'
    Then bob should see the alert with text 'Bid more than €40'
    And alice should not see 'Bid more than'
    And alice should see the status with text 'Alice leads with €40'
