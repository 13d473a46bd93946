-- Tries one word for each constant. The assembler's error ends that, and the script falls back on
-- two words each. With --no-unwind, the fallback's time is shown inside the attempt that failed.

local constants = {}
for i = 1, 20000 do
    constants[i] = i * 5
end

local fitted, code = pcall(phase, "Short encoding", assemble, constants)
if not fitted then
    print("falling back: " .. code)
    code = phase("Long encoding", function()
        local words = {}
        for _, constant in ipairs(constants) do
            words[#words + 1] = constant >> 16
            words[#words + 1] = constant & 0xFFFF
        end
        return assemble(words)
    end)
end
print(#code .. " bytes")
