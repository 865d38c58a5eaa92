-- A list of tests that run in order.
local suite = {}

function suite.test(name, body)
    suite[#suite + 1] = { name = name, body = body }
end

function suite.holds(text, words)
    assert(text:find(words, 1, true), ("expected %q in %q"):format(words, text))
end

-- Expects body(...) to raise an error with these words.
function suite.refused(words, body, ...)
    local ok, message = pcall(body, ...)
    assert(not ok, "expected an error with " .. words)
    suite.holds(message, words)
end

-- Returns the number of failures.
function suite.run()
    local failures = 0
    for _, test in ipairs(suite) do
        local ok, trace = xpcall(test.body, debug.traceback)
        print(ok and "ok     " .. test.name or "FAILED " .. test.name .. ": " .. trace)
        failures = failures + (ok and 0 or 1)
    end
    return failures
end

return suite
