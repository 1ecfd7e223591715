Feature: Chat

  Scenario: Everyone hears a message
    When alice says 'hello'
    Then bob hears 'alice: hello'
    And carol hears 'alice: hello'

  Scenario: A whisper reaches one member
    When alice says '@bob lunch?'
    Then bob hears 'alice: @bob lunch?'
    And carol has heard 0 messages
