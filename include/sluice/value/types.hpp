#pragma once

// Every built-in value type. Code that asks about a type's traits includes this, so that the answer
// never depends on the order of includes.
#include <sluice/value/datetime/chrono.hpp>
#include <sluice/value/datetime/date.hpp>
#include <sluice/value/datetime/epoch.hpp>
#include <sluice/value/datetime/months.hpp>
#include <sluice/value/datetime/time_of_day.hpp>
#include <sluice/value/datetime/timestamp.hpp>
#include <sluice/value/number/decimal.hpp>
#include <sluice/value/number/decimal_diagnostics.hpp>
#include <sluice/value/number/decimal_literal.hpp>
#include <sluice/value/number/decimal_text.hpp>
#include <sluice/value/number/floating.hpp>
#include <sluice/value/number/integer.hpp>
#include <sluice/value/traits.hpp>
