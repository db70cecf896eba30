//! Advice on networks, devices and locked folders.

use funjin_models::{Error, GpuFault};

pub fn advice(error: &Error) -> Option<String> {
    let advice = match error {
        Error::InUse(_) => "wait for it, or choose another --out",
        Error::NoGpu { cause, .. } => for_gpu(*cause)?,
        Error::GpuFailed(_) => "if its memory ran out, free some or use --device cpu",
        Error::NoRelatedAgent { .. } => "leave out --init",
        Error::NotResnet => "train one with `--set model.kind=resnet`",
        Error::NotShipped {
            name,
            rules,
            is_built_in,
            ..
        } => return Some(how_to_train(name, rules, *is_built_in)),
        _ => return None,
    };
    Some(advice.to_owned())
}

fn for_gpu(fault: GpuFault) -> Option<&'static str> {
    match fault {
        GpuFault::NotBuilt => Some(
            "build it with `cargo install --locked --path . --features vulkan`, or \
             `pip install . -C build-args=--features=vulkan`, or use --device cpu",
        ),
        GpuFault::NotFound { has_software_driver } if has_software_driver => Some(
            "install its Vulkan driver with its ICD file, or use --device cpu. A software driver is here: \
             --device gpu:software runs on it, slowly",
        ),
        GpuFault::NotFound { .. } => Some("install its Vulkan or CUDA driver, or use --device cpu"),
        GpuFault::NoSoftwareDriver => Some("install Mesa's lavapipe, or use --device cpu"),
        GpuFault::NoVulkanLoader => Some("install it (Debian's libvulkan1), or use --device cpu"),
        GpuFault::NoVulkanDriver => Some(
            "install the card's driver, or name its ICD file (such as nvidia_icd.json) in VK_DRIVER_FILES, \
             or use --device cpu",
        ),
        _ => None,
    }
}

fn how_to_train(name: &str, rules: &[String], is_built_in: bool) -> String {
    let command = train_command(name, rules, is_built_in);
    format!("train one with `{command}` and pass its run folder, runs/{name}")
}

/// The command that trains an agent for a game that has none.
pub fn train_command(name: &str, rules: &[String], is_built_in: bool) -> String {
    let arguments = if is_built_in {
        let rules: String = rules.iter().map(|rule| format!(" --rule {rule}")).collect();
        format!("{name}{rules} --init pretrained")
    } else {
        "GAME_FILE".to_owned()
    };
    format!("funjin train {arguments}")
}
