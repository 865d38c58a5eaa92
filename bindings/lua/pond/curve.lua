-- A count's smoothed rate over time, in a bounded number of points.
local Curve = {}
Curve.__index = Curve

local MOST_POINTS, SMOOTHING = 90, 0.7

function Curve.new()
    return setmetatable({ rates = {}, seconds_per_point = 2, seconds = 0, total = 0 }, Curve)
end

-- Call it once a second, with the count so far.
function Curve:record(total)
    self.seconds = self.seconds + 1
    if self.seconds < self.seconds_per_point then return end
    local rate = (total - self.total) / self.seconds
    table.insert(self.rates, SMOOTHING * (self.rates[#self.rates] or rate) + (1 - SMOOTHING) * rate)
    self.seconds, self.total = 0, total
    if #self.rates < MOST_POINTS then return end
    local halved = {}
    for i = 1, MOST_POINTS / 2 do halved[i] = (self.rates[2 * i - 1] + self.rates[2 * i]) / 2 end
    self.rates, self.seconds_per_point = halved, 2 * self.seconds_per_point
end

return Curve
