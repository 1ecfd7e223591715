# language: en
@shop @slow # until the cache is back
Feature: Basket
  People collect things:

    - to buy them

  Background:
    Given an empty basket
    # And a voucher

  # Prices are net.
  @prices
  Scenario Outline: Add <item>
    When Ana adds <item>
      """json
        {"a": 1}

      # not a comment
      """

    Examples:
      | item | price |
      # sold out
      | 寿司 | 3     |
      | a\|b | 12    | ignored
      | café |       |

  Rule: Limits

    Example: Too many
      * it is refused
