@echo off
rem Opens the referee, through uv. The first start installs what it needs.
cd /d "%~dp0.."
where uv >nul 2>nul || (
    echo The referee needs uv. In a terminal, run: winget install astral-sh.uv
    pause
    exit /b 1
)
uv run --no-dev referee %* || pause
